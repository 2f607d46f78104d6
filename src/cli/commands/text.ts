import type { Command } from 'commander';
import { text } from '../../extractors/text.ts';
import { addExtractorOptions, type ExtractorFlags, extractFromPages } from '../extracting.ts';
import { examples } from '../help.ts';
import { printLines } from '../output.ts';
import { addTimeLimitOption } from '../time-limit.ts';

export function define(command: Command): void {
  command
    .summary('print the readable text of pages')
    .description('Print what a reader sees, without scripts, styles and hidden parts. Exits with 1 if that is nothing.')
    .addHelpText('after', examples('text page.html', 'text page.html --select article', 'text pages/ -o texts.jsonl'))
    .action(printTexts);
  addExtractorOptions(addTimeLimitOption(command), 'text');
}

function printTexts(inputs: string[], flags: ExtractorFlags): Promise<void> {
  const batches = extractFromPages(inputs, flags, (nodes, source) => {
    const readable = text(nodes);
    return { records: readable === '' ? [] : [{ source, text: readable }] };
  });
  return printLines(batches, flags, { columns: ['source', 'text'], line: (record) => record.text });
}
