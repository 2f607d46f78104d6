import { type Command, Option } from 'commander';
import { links } from '../../extractors/links.ts';
import {
  addExtractorOptions,
  type ExtractorFlags,
  extractFromPages,
  relativeUrlWarner,
  urlLine,
} from '../extracting.ts';
import { examples } from '../help.ts';
import { printLines } from '../output.ts';
import { addTimeLimitOption } from '../time-limit.ts';

interface LinkFlags extends ExtractorFlags {
  internal?: boolean;
  external?: boolean;
  unique?: boolean;
  conditionalComments?: boolean;
}

export function define(command: Command): void {
  command
    .summary('list the links of pages')
    .description(
      'Print the URL of each link on a line; other formats add its text and rel. Exits with 1 if there is none.',
    )
    .addOption(new Option('--internal', "only links to the page's own host").conflicts('external'))
    .option('--external', 'only links to other hosts')
    .option('-u, --unique', "only a page's first link to each URL")
    .option('--conditional-comments', 'also links within <!--[if IE]> ... <![endif]-->')
    .addHelpText(
      'after',
      examples('links page.html --url https://example.com/page', 'links pages/ --external --unique -o links.csv'),
    )
    .action(listLinks);
  addExtractorOptions(addTimeLimitOption(command), 'text');
}

function listLinks(inputs: string[], flags: LinkFlags): Promise<void> {
  const { unique, conditionalComments } = flags;
  const only = flags.internal ? 'internal' : flags.external ? 'external' : undefined;
  const warnIfRelative = relativeUrlWarner();
  const batches = extractFromPages(inputs, flags, (nodes, source) => {
    const found = links(nodes, { only, unique, conditionalComments });
    warnIfRelative(nodes, found, source);
    return { records: found.map((link) => ({ source, ...link })) };
  });
  return printLines(batches, flags, { columns: ['source', 'url', 'href', 'text', 'rel'], line: urlLine });
}
