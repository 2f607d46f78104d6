// What the commands that turn one page into markup share.
import { type Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../base/errors.ts';
import type { ParseOptions } from '../dom/document.ts';
import { addInputOptions, addOutputFile, type FileFlags, type InputFlags } from './options.ts';
import { printText } from './output.ts';
import { mapPages, parseOptions, tally } from './pages.ts';

export type TransformFlags = InputFlags & FileFlags;

export function addTransformOptions(command: Command): void {
  addOutputFile(addInputOptions(command.argument('[input]', 'a URL, file or .gz file; - or none is stdin')));
}

export function addSafetyOptions(command: Command): Command {
  return command
    .option('--trusted', 'keep event handlers, script URLs, frames, embeds, forms and all attributes')
    .option('--no-links', 'keep only the content of links, for output that goes inside a link');
}

/** Splits a value like `name=text` at its first equals sign. */
export function pair(text: string): [string, string] {
  const equals = text.indexOf('=');
  if (equals < 0) throw new InvalidArgumentError('Give two parts with = between them.');
  return [text.slice(0, equals), text.slice(equals + 1)];
}

/** Writes what `transform` makes of the input's one page. */
export function printTransformed(
  input: string | undefined,
  flags: TransformFlags,
  transform: (bytes: Uint8Array, options: ParseOptions) => string | Uint8Array,
): Promise<void> {
  async function* chunks() {
    const results = mapPages(input === undefined ? [] : [input], flags, (page) => {
      if (tally.read > 0) throw new UsageError(`${input} holds several pages, and this command takes one at a time`);
      return transform(page.bytes, parseOptions(page, flags));
    });
    let only: string | Uint8Array = '';
    for await (const result of results) only = result;
    yield only;
  }
  return printText(chunks(), flags);
}
