import type { Command } from 'commander';
import { CONTENT_MEMBERS } from '../../extractors/content/index.ts';
import { examples } from '../help.ts';
import { asksForMarkdown, printMarkdown } from '../markdown-output.ts';
import { addReadyMadeOptions, type ReadyMadeFlags, runReadyMade } from '../ready-made.ts';

export function define(command: Command): void {
  command
    .summary('print the main content of pages')
    .description(
      'Print the main content as Markdown, without navigation, banners and related links. With a format, write a record for each page: title, author, date, language, text, Markdown and HTML. Exits with 1 if no page has any content.',
    )
    .addHelpText('after', examples('content https://example.com/post', 'content pages/ -o pages.jsonl'))
    .action(printContent);
  addReadyMadeOptions(command, 'text');
}

function printContent(inputs: string[], flags: ReadyMadeFlags): Promise<void> {
  const batches = runReadyMade(asksForMarkdown(flags) ? 'contentMarkdown' : 'content', inputs, flags);
  return printMarkdown(batches, flags, ['source', ...CONTENT_MEMBERS]);
}
