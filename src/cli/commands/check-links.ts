import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import type { OptionsOf } from '../../base/option-groups.ts';
import { escapeForTerminal } from '../../base/terminal.ts';
import { SCOPE_OPTIONS } from '../../crawl/options.ts';
import { checkLinks, type LinkProblem } from '../../jobs/check-links/index.ts';
import { CHECK_LINKS_OPTIONS } from '../../jobs/options.ts';
import { runWithProgressAndSignals, SITE_FLAGS } from '../crawling.ts';
import { withFlags } from '../flag-names.ts';
import { addFlags, ownFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { addOutputOptions, type OutputFlags } from '../options.ts';
import { printLines } from '../output.ts';
import { tally } from '../pages.ts';
import { protectInputs } from '../protect-inputs.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';

const FLAGS = {
  ...CHECK_LINKS_OPTIONS,
  ...SCOPE_OPTIONS,
  ...SITE_FLAGS,
  ...ownFlags(SITE_FLAGS, { maxPageBytes: 'read no larger page' }),
};

type Flags = OptionsOf<typeof FLAGS> & OutputFlags;

const COLUMNS = ['page', 'line', 'href', 'url', 'state', 'reason', 'status'];

export function define(command: Command): void {
  command
    .summary('find the broken links of a page, a site or a folder')
    .description(
      'Check links, resources and #fragments, and print each one that is broken or could not be checked, with its page and line. A URL stands for its whole site; with --max-depth 0, for that page. Exits with 1 if a link is broken.',
    )
    .argument('<target...>', 'URLs, folders or files')
    .addHelpText(
      'after',
      examples(
        'check-links https://example.com/ -o broken.csv',
        'check-links https://example.com/page --max-depth 0',
        'check-links public/ --no-external',
      ),
    )
    .action(check);
  addOutputOptions(addFlags(command, FLAGS), 'text');
}

async function check(targets: string[], flags: Flags): Promise<void> {
  protectInputs(targets, flags);
  const report = await runWithProgressAndSignals({ output: flags.output, farewell: 'stopped' }, (attendance) =>
    checkLinks(targets, { ...flags, ...attendance }),
  );
  if (!report) return;
  const { pages, links, broken, unchecked, problems, failures } = report;
  Object.assign(tally, { read: pages, failed: failures.length });
  for (const { source, reason } of failures) printMessage(`error: ${source}: ${reason}`);
  if (failures.length > 0) raiseStatus(ExitStatus.io);
  if (broken > 0) raiseStatus(ExitStatus.problem);
  async function* batches() {
    yield { records: problems.map((problem) => ({ ...problem, reason: withFlags(problem.reason) })) };
  }
  await printLines(batches(), flags, { columns: COLUMNS, line });
  if (process.stderr.isTTY || broken > 0)
    printMessage(`${counted(links, 'link')} in ${counted(pages, 'page')}: ${broken} broken, ${unchecked} unchecked`);
}

function line({ page, line, state, href, url, reason }: LinkProblem): string {
  return escapeForTerminal(`${page}:${line}: ${state}: ${url ?? href}: ${reason}`.replace(/[\t\n]/g, ' '));
}
