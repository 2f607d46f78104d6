// A tool's result is text of a bounded size. It is kept, and handed out in parts.
import { counted } from '../base/counted.ts';
import { UsageError } from '../base/errors.ts';

const MOST_CHARACTERS = 4_000_000;
const MOST_WARNINGS = 10;
const LONGEST_NOTE = 1000;
const KEPT_RESULTS = 16;

export class Result {
  text = '';
  /** Whether something was left out for its size. */
  isFull = false;
  private readonly notes: string[] = [];
  private warnings = 0;

  write(text: string): void {
    const room = this.isFull ? 0 : MOST_CHARACTERS - this.text.length;
    this.text += text.slice(0, endOfPart(text, 0, room));
    this.isFull ||= text.length > room;
  }

  /** As a line of JSON. */
  writeValue(value: unknown): void {
    if (!this.isFull) this.write(`${JSON.stringify(value)}\n`);
  }

  note(message: string): void {
    this.notes.push(shortened(message, LONGEST_NOTE));
  }

  readonly warn = (message: string): void => {
    if (++this.warnings <= MOST_WARNINGS) this.note(`Warning: ${message}`);
  };

  /** The data from `offset` on, and what there is to say about it. */
  part(offset: number, size: number): { data: string; notes: string[] } {
    const { text, warnings } = this;
    if (offset > text.length) throw new UsageError(`the result has only ${counted(text.length, 'character')}`);
    const end = endOfPart(text, offset, size);
    const notes = offset === 0 ? [...this.notes] : [];
    if (offset === 0 && warnings > MOST_WARNINGS) notes.push(`There are ${warnings - MOST_WARNINGS} more warnings.`);
    if (this.isFull)
      notes.push(`The result is incomplete, as it has over ${MOST_CHARACTERS} characters. Ask for less.`);
    if (end < text.length) {
      notes.push(
        `This part ends at ${end} of ${text.length} characters. For the next, repeat the call with "offset": ${end}.`,
      );
    }
    return { data: text.slice(offset, end), notes };
  }
}

export const shortened = (text: string, size: number) =>
  text.length > size ? `${text.slice(0, endOfPart(text, 0, size))}…` : text;

/** A part ends with a line, unless one line is longer than a part. It never ends within a character. */
function endOfPart(text: string, start: number, size: number): number {
  const limit = start + size;
  if (limit >= text.length) return text.length;
  const lines = text.slice(start, limit).lastIndexOf('\n') + 1;
  if (lines > 0) return start + lines;
  return (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit + (size > 1 ? -1 : 1) : limit;
}

/** The latest results, by the calls that gave them. */
export class KeptResults {
  private readonly results = new Map<string, Result>();

  /** To work it out again could give other text, and so parts that do not fit together. */
  get(call: string): Result {
    const result = this.results.get(call);
    if (!result) throw new UsageError('no result is kept for these arguments; make the call without "offset" first');
    return this.keep(call, result);
  }

  keep(call: string, result: Result): Result {
    this.results.delete(call);
    const [oldest] = this.results.set(call, result).keys();
    if (this.results.size > KEPT_RESULTS) this.results.delete(oldest);
    return result;
  }
}
