import { type Command, Option } from 'commander';
import { parse } from '../../dom/document.ts';
import { isScriptShell, SHELL_HINT } from '../../extractors/script-shell.ts';
import { type Page, readSources } from '../../input/index.ts';
import { RENDER_OPTIONS, wantsRendering } from '../../net/render/options.ts';
import { formatNumber } from '../../query/xpath/values.ts';
import type { Take } from '../../recipe/take.ts';
import { finderFor } from '../../run/selector-values.ts';
import { PLAIN_TAKES, TAKE_NAMES, type TakeName } from '../../tree/takes.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import {
  addInputOptions,
  addInputType,
  addOutputOptions,
  INPUTS_HELP,
  type InputFlags,
  type OutputFlags,
} from '../options.ts';
import { printLines } from '../output.ts';
import { flatMapInputs, parseOptions } from '../pages.ts';
import { protectInputs } from '../protect-inputs.ts';
import { ExitStatus, raiseStatus, warn } from '../report.ts';
import { addTimeLimitOption, runStoppably, type TimeLimitFlags } from '../time-limit.ts';

interface QueryFlags extends InputFlags, OutputFlags, TimeLimitFlags {
  take: TakeName;
  withSource?: boolean;
}

interface Matches {
  source: string;
  records: { source: string; value: unknown }[];
}

const BATCH_CHARACTERS = 256 * 1024;
/** What a match weighs beside its text. */
const CHARACTERS_PER_MATCH = 64;
const TAKE_HELP = 'readable text on one line or with its lines, textContent, outer or inner HTML, or Markdown';

export function define(command: Command): void {
  command
    .summary('print what a CSS selector or XPath expression finds')
    .description(
      'Print the text of each match on a line, or the value of an XPath expression. Exits with 1 if nothing matches.',
    )
    .argument(
      '<selector>',
      'CSS; XPath if it is ".", starts with / ./ .. ( or @, or is a function call; JSONPath if it starts with $',
    )
    .argument('[input...]', INPUTS_HELP)
    .addOption(new Option('--take <what>', TAKE_HELP).choices(TAKE_NAMES).default('text'))
    .option('-H, --with-source', "start each line with the page's name and a tab")
    .addHelpText(
      'after',
      examples(
        "query 'h2 > a' page.html",
        "query 'a::attr(href)' pages/ -o links.csv",
        "query 'count(//img)' -H 'saved/*.html.gz'",
        "query '$.items[*].name' items.json",
        'query table --take html < page.html',
      ),
    )
    .action(printMatches);
  addOutputOptions(addFlags(addInputType(addInputOptions(addTimeLimitOption(command))), RENDER_OPTIONS), 'text');
}

async function printMatches(selector: string, inputs: string[], flags: QueryFlags): Promise<void> {
  const find = finderFor(selector, await loadTake(flags.take));
  protectInputs(inputs, flags);
  let matches = 0;
  let firstPage: Page | undefined;
  const batches = flatMapInputs(inputs, flags, readSources, async (page) => {
    const document = parse(page.bytes, parseOptions(page, flags));
    const { count, valueAt } = await runStoppably(flags, () => find(document));
    firstPage ??= page;
    matches += count;
    return inBatches(page.name, count, valueAt);
  });
  await printLines(batches, flags, {
    columns: ['source', 'value'],
    line: ({ source, value }) => `${flags.withSource ? `${source}\t` : ''}${asText(value)}`,
  });
  if (matches > 0) return;
  raiseStatus(ExitStatus.problem);
  if (firstPage && !wantsRendering(flags) && isScriptShell(parse(firstPage.bytes, parseOptions(firstPage, flags))))
    warn(SHELL_HINT, firstPage.name);
}

async function loadTake(name: TakeName): Promise<Take> {
  return name === 'markdown' ? (await import('../../recipe/take.ts')).TAKES.markdown : PLAIN_TAKES[name];
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : typeof value === 'number' ? formatNumber(value) : JSON.stringify(value);
}

/** A page may have millions of matches, and nested ones repeat its text, so each is taken only when its turn comes. */
function* inBatches(source: string, count: number, valueAt: (at: number) => unknown): Generator<Matches> {
  for (let next = 0; next < count; ) {
    const records: Matches['records'] = [];
    for (let size = 0; size < BATCH_CHARACTERS && next < count; next++) {
      const value = valueAt(next);
      records.push({ source, value });
      size += CHARACTERS_PER_MATCH + asText(value).length;
    }
    yield { source, records };
  }
}
