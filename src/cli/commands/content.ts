import type { Command } from 'commander';
import { CONTENT_MEMBERS, contentReaders } from '../../extractors/content/index.ts';
import { RENDER_OPTIONS } from '../../net/render/options.ts';
import { addExtractorOptions, type ExtractorFlags, extractFromPages } from '../extracting.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { asksForMarkdown, printMarkdown } from '../markdown-output.ts';
import { addTimeLimitOption } from '../time-limit.ts';

export function define(command: Command): void {
  command
    .summary('print the main content of pages')
    .description(
      'Print the main content as Markdown, without navigation, banners and related links. With a format, write a record for each page: title, author, date, language, text, Markdown and HTML. Exits with 1 if no page has any content.',
    )
    .addHelpText('after', examples('content https://example.com/post', 'content pages/ -o pages.jsonl'))
    .action(printContent);
  addExtractorOptions(addFlags(addTimeLimitOption(command), RENDER_OPTIONS), 'text');
}

function printContent(inputs: string[], flags: ExtractorFlags): Promise<void> {
  const batches = extractFromPages(inputs, flags, (nodes, source) => ({
    records: nodes.flatMap((node) => {
      const read = contentReaders(node);
      const markdown = read.markdown();
      if (markdown === '') return [];
      return asksForMarkdown(flags)
        ? { markdown }
        : { source, ...read.facts(), text: read.text(), markdown, html: read.html() };
    }),
  }));
  return printMarkdown(batches, flags, ['source', ...CONTENT_MEMBERS]);
}
