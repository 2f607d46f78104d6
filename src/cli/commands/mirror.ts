import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { type OptionsOf, option } from '../../base/option-groups.ts';
import { RUN_OPTIONS, SCOPE_OPTIONS } from '../../crawl/options.ts';
import { whole } from '../../export/destination.ts';
import { mirror } from '../../jobs/mirror/index.ts';
import { reportFailure, runWithProgressAndSignals, SITE_FLAGS } from '../crawling.ts';
import { addFlags, ownFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { printText } from '../output.ts';
import { printMessage } from '../report.ts';

const DEFAULT_FOLDER = 'mirror';

const FLAGS = {
  ...SCOPE_OPTIONS,
  ...SITE_FLAGS,
  ...ownFlags(RUN_OPTIONS, { restart: true }),
  ...ownFlags(SITE_FLAGS, { maxPageBytes: 'save no larger file' }),
  folder: option('string', '-o, --output <folder>', 'save here, in a folder for each host', `"${DEFAULT_FOLDER}"`),
};

export function define(command: Command): void {
  command
    .summary('save a site or a page to browse offline')
    .description(
      'Save pages with their resources, rewrite their links, and print the file to open. A URL stands for its whole site; with --max-depth 0, for that page. After an interruption, the same command resumes. Exits with 1 if something linked is missing, and with 3 if a URL that you gave is.',
    )
    .argument('<url...>', 'where to start')
    .addHelpText(
      'after',
      examples(
        "mirror https://example.com/docs/ --include '/docs/*' -o docs-copy",
        'mirror https://example.com/article --max-depth 0',
      ),
    )
    .action(save);
  addFlags(command, FLAGS);
}

async function save(urls: string[], { folder = DEFAULT_FOLDER, ...flags }: OptionsOf<typeof FLAGS>): Promise<void> {
  const report = await runWithProgressAndSignals(
    { output: folder, farewell: 'stopped; run the same command to resume' },
    (attendance) => mirror(urls, { ...flags, ...attendance, folder }),
  );
  if (!report) return;
  const { start, pages, files, missing } = report;
  for (const failure of missing) reportFailure(failure);
  await printText(whole(start.map(({ file }) => (file === null ? '' : `${file}\n`)).join('')), {});
  if (process.stderr.isTTY || missing.length > 0)
    printMessage(
      `${counted(pages, 'page')} and ${counted(files - pages, 'other file')} saved, ${missing.length} missing`,
    );
}
