import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { whole } from '../../export/destination.ts';
import { mirror } from '../../jobs/mirror/index.ts';
import { addCrawlOptions, type CrawlFlags, jobOptions, reportFailure, runWithProgressAndSignals } from '../crawling.ts';
import { examples } from '../help.ts';
import { printText } from '../output.ts';
import { printMessage } from '../report.ts';
import { byteSize } from '../values.ts';

interface Flags extends CrawlFlags {
  output: string;
  restart?: boolean;
}

export function define(command: Command): void {
  command
    .summary('save a site or a page to browse offline')
    .description(
      'Save pages with their resources, rewrite their links, and print the file to open. A URL stands for its whole site; with --max-depth 0, for that page. After an interruption, the same command resumes. Exits with 1 if something linked is missing, and with 3 if a URL that you gave is.',
    )
    .argument('<url...>', 'where to start')
    .option('-o, --output <folder>', 'save here, in a folder for each host', 'mirror')
    .option('--restart', 'drop an unfinished run and start anew')
    .option('--max-page-bytes <size>', 'save no larger file; takes K, M and G (default: 64M)', byteSize)
    .addHelpText(
      'after',
      examples(
        "mirror https://example.com/docs/ --include '/docs/*' -o docs-copy",
        'mirror https://example.com/article --max-depth 0',
      ),
    )
    .action(save);
  addCrawlOptions(command);
}

async function save(urls: string[], flags: Flags): Promise<void> {
  const { output: folder, restart } = flags;
  const report = await runWithProgressAndSignals(
    { output: folder, farewell: 'stopped; run the same command to resume' },
    (attendance) => mirror(urls, { ...jobOptions(flags), ...attendance, folder, restart }),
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
