import type { Command } from 'commander';
import type { OptionsOf } from '../../base/option-groups.ts';
import { SCOPE_OPTIONS } from '../../crawl/options.ts';
import { SEEDS_OPTIONS } from '../../jobs/options.ts';
import type { SeedsOptions } from '../../jobs/seeds/seeds.ts';
import { runWithProgressAndSignals, SITE_FLAGS } from '../crawling.ts';
import { addFlags, ownFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { addOutputOptions, type OutputFlags } from '../options.ts';
import { printLines } from '../output.ts';
import { tally } from '../pages.ts';
import { protectInputs } from '../protect-inputs.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';

const FLAGS = {
  ...SEEDS_OPTIONS,
  ...ownFlags(SCOPE_OPTIONS, {
    include: "list only URLs like this, such as '/docs/*'",
    exclude: 'list no URL like this',
  }),
  ...SITE_FLAGS,
  ...ownFlags(SITE_FLAGS, { maxPageBytes: 'refuse sources that unpack to more' }),
};

type Flags = OptionsOf<typeof FLAGS> & OutputFlags;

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
  addOutputOptions(addFlags(command, FLAGS), 'text');
}

async function listSeeds(sources: string[], flags: Flags): Promise<void> {
  protectInputs(sources, flags);
  const onFailure: SeedsOptions['onFailure'] = ({ source, reason }) => {
    tally.failed++;
    printMessage(`error: ${source}: ${reason}`);
    raiseStatus(ExitStatus.io);
  };
  const { seedBatches } = await import('../../jobs/seeds/seeds.ts');
  await runWithProgressAndSignals({ output: flags.output, farewell: 'stopped' }, (attendance) => {
    async function* batches() {
      const options = { ...flags, ...attendance, onFailure };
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
