import type { Command } from 'commander';
import { markdown } from '../../extractors/markdown/index.ts';
import { RENDER_OPTIONS } from '../../net/render/options.ts';
import { addExtractorOptions, type ExtractorFlags, extractFromPages } from '../extracting.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { printMarkdown } from '../markdown-output.ts';
import { addTimeLimitOption } from '../time-limit.ts';

export function define(command: Command): void {
  command
    .summary('print whole pages as Markdown')
    .description('Print all that a reader sees as GitHub-flavoured Markdown. Exits with 1 if that is nothing.')
    .addHelpText(
      'after',
      examples(
        'markdown page.html',
        'markdown page.html --select article -o page.md',
        'markdown pages/ -o pages.jsonl',
      ),
    )
    .action(printPages);
  addExtractorOptions(addFlags(addTimeLimitOption(command), RENDER_OPTIONS), 'text');
}

function printPages(inputs: string[], flags: ExtractorFlags): Promise<void> {
  const batches = extractFromPages(inputs, flags, (nodes, source) => {
    const written = markdown(nodes);
    return { records: written === '' ? [] : [{ source, markdown: written }] };
  });
  return printMarkdown(batches, flags, ['source', 'markdown']);
}
