import type { Fields } from '../export/exporter.ts';
import type { OutputFlags } from './options.ts';
import { printLines } from './output.ts';

/** Whether the output is plain Markdown, not records. */
export function asksForMarkdown({ format, output = '-' }: OutputFlags): boolean {
  return format === undefined ? /^-$|\.(?:md|markdown)$/i.test(output) : format === 'text';
}

/** Prints the Markdown of each page, or its record if the flags ask for a format. */
export function printMarkdown(
  batches: AsyncIterable<{ records: Fields[] }>,
  flags: OutputFlags,
  columns: string[],
): Promise<void> {
  const format = flags.output !== undefined && asksForMarkdown(flags) ? 'text' : flags.format;
  let pages = 0;
  // An empty line keeps a page from going on with the last paragraph of the one before.
  const line = ({ markdown }: Fields) => `${pages++ === 0 ? '' : '\n'}${markdown}`;
  return printLines(batches, { ...flags, format }, { columns, line });
}
