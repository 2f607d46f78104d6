import type { Command } from 'commander';
import { examples } from '../help.ts';
import { printMarkdown } from '../markdown-output.ts';
import { addReadyMadeOptions, type ReadyMadeFlags, runReadyMade } from '../ready-made.ts';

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
  addReadyMadeOptions(command, 'text');
}

function printPages(inputs: string[], flags: ReadyMadeFlags): Promise<void> {
  return printMarkdown(runReadyMade('markdown', inputs, flags), flags, ['source', 'markdown']);
}
