import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { type OptionsOf, option } from '../../base/option-groups.ts';
import { RUN_OPTIONS, SCOPE_OPTIONS } from '../../crawl/options.ts';
import { RENDER_OPTIONS } from '../../net/render/options.ts';
import { reportFailure, runWithProgressAndSignals, SITE_FLAGS } from '../crawling.ts';
import { addFlags, ownFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { ExitStatus, printMessage, raiseStatus, warn } from '../report.ts';

const DEFAULT_FOLDER = 'markdown';

const FLAGS = {
  ...SCOPE_OPTIONS,
  ...SITE_FLAGS,
  ...RENDER_OPTIONS,
  ...ownFlags(RUN_OPTIONS, { restart: true }),
  folder: option('string', '-o, --output <folder>', 'save here, in a folder for each host', `"${DEFAULT_FOLDER}"`),
};

export function define(command: Command): void {
  command
    .summary('save a site as a folder of Markdown files')
    .description(
      "Save the main content of each page as a Markdown file with front matter. Without --include, it follows the links within each URL's folder. After an interruption, the same command resumes. Exits with 1 if a linked page failed or no page has content, and with 3 if a URL that you gave failed.",
    )
    .argument('<url...>', 'where to start')
    .addHelpText('after', examples('markdown-site https://example.com/docs/ -o docs'))
    .action(save);
  addFlags(command, FLAGS);
}

async function save(urls: string[], { folder = DEFAULT_FOLDER, ...flags }: OptionsOf<typeof FLAGS>): Promise<void> {
  // Not at the top, as the list of all commands loads this file.
  const { saveAsMarkdown } = await import('../../jobs/markdown-site.ts');
  const report = await runWithProgressAndSignals(
    { output: folder, farewell: 'stopped; run the same command to resume' },
    (attendance) => saveAsMarkdown(urls, { ...flags, ...attendance, folder }),
  );
  if (!report) return;
  const { files, empty, failures } = report;
  for (const failure of failures) reportFailure(failure);
  for (const url of empty) warn('it shows no text; if a script draws it, add --render', url);
  if (files === 0) raiseStatus(ExitStatus.problem);
  if (process.stderr.isTTY || process.exitCode)
    printMessage(`${counted(files, 'file')} saved in ${folder}, ${failures.length} failed`);
}
