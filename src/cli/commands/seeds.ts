import { type Command, Option } from 'commander';
import type { SeedsOptions } from '../../jobs/seeds/seeds.ts';
import { addPolitenessOptions, type CrawlFlags, jobOptions, repeated, runWithProgressAndSignals } from '../crawling.ts';
import { examples } from '../help.ts';
import { addOutputOptions, type OutputFlags } from '../options.ts';
import { printLines, protectInputs } from '../output.ts';
import { tally } from '../pages.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';
import { absoluteUrl, byteSize, positiveNumber } from '../values.ts';

type Flags = CrawlFlags & OutputFlags & Pick<SeedsOptions, 'from' | 'select' | 'shallow' | 'since' | 'limit' | 'url'>;

export function define(command: Command): void {
  command
    .summary('make a seed list from sitemaps, feeds, templates or links')
    .description(
      "Print each URL once, on a line; other formats add its date and source. A site's address stands for its sitemaps. Exits with 1 if there is no URL, and with 3 if a source could not be read.",
    )
    .argument(
      '<source...>',
      "sites, sitemaps, feeds or pages, as URLs or files (- is stdin), or templates: 'https://example.com/{1..50}'",
    )
    .addOption(
      new Option('--from <kind>', "what to take from a site or page; a template's URLs are then read too").choices([
        'sitemap',
        'feed',
        'links',
      ]),
    )
    .option('--select <selector>', "only a page's links that this selects or holds")
    .option('--shallow', 'list the sitemaps or feeds that a source names, and do not read them')
    .option('--include <glob>', "list only URLs like this, such as '/docs/*'; may be repeated", repeated)
    .option('--exclude <glob>', 'list no URL like this; may be repeated', repeated)
    .option('--since <date>', 'leave out URLs that were last changed before this')
    .option('--limit <count>', 'stop after this many URLs', positiveNumber)
    .option('--url <url>', 'the address of a saved file, to resolve its links', absoluteUrl)
    .option('--max-page-bytes <size>', 'refuse sources that unpack to more; takes K, M and G (default: 64M)', byteSize)
    .addHelpText(
      'after',
      examples(
        "seeds https://example.com/ --include '/products/*' -o urls.txt",
        'seeds https://example.com/feed.xml --since 2026-01-01',
        "seeds 'https://example.com/page/{1..50}'",
        "seeds 'https://example.com/page/{1..50}' --select 'h3 a'",
      ),
    )
    .action(listSeeds);
  addOutputOptions(addPolitenessOptions(command), 'text');
}

async function listSeeds(sources: string[], flags: Flags): Promise<void> {
  protectInputs(sources, flags);
  const { from, select, shallow, since, limit, url } = flags;
  const onFailure: SeedsOptions['onFailure'] = ({ source, reason }) => {
    tally.failed++;
    printMessage(`error: ${source}: ${reason}`);
    raiseStatus(ExitStatus.io);
  };
  const { seedBatches } = await import('../../jobs/seeds/seeds.ts');
  await runWithProgressAndSignals({ output: flags.output, farewell: 'stopped' }, (attendance) => {
    async function* batches() {
      const options = { ...jobOptions(flags), ...attendance, from, select, shallow, since, limit, url, onFailure };
      for await (const records of seedBatches(sources, options)) {
        tally.read++;
        yield { records };
      }
      if (tally.read > 0 || tally.failed > 0) return;
      printMessage('no URLs were found');
      raiseStatus(ExitStatus.problem);
    }
    return printLines(batches(), flags, { columns: ['url', 'lastModified', 'source'], line: (seed) => seed.url });
  });
}
