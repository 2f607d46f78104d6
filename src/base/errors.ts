import { excerpt, LineIndex } from './lines.ts';

/** A failure that tagsift foresees. Its message is meant for people and needs no stack trace. */
export class TagsiftError extends Error {
  override name = 'TagsiftError';
}

/** The caller asked for something that cannot be done. The command exits with 2. */
export class UsageError extends TagsiftError {
  override name = 'UsageError';
}

/** An input could not be read or fetched. The command goes on with the others and exits with 3. */
export class InputError extends TagsiftError {
  override name = 'InputError';
}

/** An input is larger than a limit allows. */
export class LimitError extends InputError {
  override name = 'LimitError';
}

/** Where a mistake is in a text that someone wrote, and what might mend it. */
export interface Mistake {
  text: string;
  offset: number;
  file?: string;
  hint?: string;
}

/** A mistake in a selector, recipe or other written text. The message shows the place with a caret. */
export class SourceError extends UsageError {
  override name = 'SourceError';
  /** The cause alone, without the place and the hint. */
  readonly reason: string;
  readonly file: string | undefined;
  readonly offset: number;
  readonly line: number;
  readonly column: number;
  readonly hint: string | undefined;

  constructor(reason: string, { text, offset, file, hint }: Mistake) {
    const { line, column } = new LineIndex(text).locate(offset);
    const place = file ? `${file}:${line}:${column}` : `line ${line}, column ${column}`;
    super(`${place}: ${reason}\n${excerpt(text, offset)}${hint ? `\nhint: ${hint}` : ''}`);
    this.reason = reason;
    this.file = file;
    this.offset = offset;
    this.line = line;
    this.column = column;
    this.hint = hint;
  }
}

/** A mistake in a CSS selector or an XPath expression. */
export class QueryError extends SourceError {
  override name = 'QueryError';
}

/** The output could not be written: the disk is full, say. The command exits with 3. */
export class OutputError extends TagsiftError {
  override name = 'OutputError';
}

/** That is also how V8 reports a pattern with too many ways to go back to. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}
