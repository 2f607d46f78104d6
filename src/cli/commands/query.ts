import { type Command, Option } from 'commander';
import { parse } from '../../dom/document.ts';
import { isScriptShell, SHELL_HINT } from '../../extractors/script-shell.ts';
import { type Page, readSources } from '../../input/index.ts';
import { RENDER_OPTIONS, wantsRendering } from '../../net/render/options.ts';
import { compileQuery } from '../../query/index.ts';
import { formatNumber } from '../../query/xpath/values.ts';
import { TAKE_NAMES, TAKES, type TakeName } from '../../recipe/take.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { addInputOptions, addOutputOptions, INPUTS_HELP, type InputFlags, type OutputFlags } from '../options.ts';
import { printLines, protectInputs } from '../output.ts';
import { flatMapInputs, parseOptions } from '../pages.ts';
import { ExitStatus, raiseStatus, warn } from '../report.ts';
import { addTimeLimitOption, runStoppably, type TimeLimitFlags } from '../time-limit.ts';

interface QueryFlags extends InputFlags, OutputFlags, TimeLimitFlags {
  take: TakeName;
  withSource?: boolean;
}

interface Matches {
  source: string;
  records: { source: string; value: string | number | boolean }[];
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
    .argument('<selector>', 'CSS, or XPath if it is ".", starts with / ./ .. ( or @, or is a function call')
    .argument('[input...]', INPUTS_HELP)
    .addOption(new Option('--take <what>', TAKE_HELP).choices(TAKE_NAMES).default('text'))
    .option('-H, --with-source', "start each line with the page's name and a tab")
    .addHelpText(
      'after',
      examples(
        "query 'h2 > a' page.html",
        "query 'a::attr(href)' pages/ -o links.csv",
        "query 'count(//img)' -H 'saved/*.html.gz'",
        'query table --take html < page.html',
      ),
    )
    .action(printMatches);
  addOutputOptions(addFlags(addInputOptions(addTimeLimitOption(command)), RENDER_OPTIONS), 'text');
}

async function printMatches(selector: string, inputs: string[], flags: QueryFlags): Promise<void> {
  const query = compileQuery(selector);
  protectInputs(inputs, flags);
  let matches = 0;
  let firstPage: Page | undefined;
  const batches = flatMapInputs(inputs, flags, readSources, async (page) => {
    const document = parse(page.bytes, parseOptions(page, flags));
    const { tree, index } = document;
    const result = await runStoppably(flags, () => query.evaluate(tree, index));
    const source = page.name;
    firstPage ??= page;
    matches += Array.isArray(result) ? result.length : 1;
    if (!Array.isArray(result)) return [{ source, records: [{ source, value: result }] }];
    return inBatches(source, result, (node) => TAKES[flags.take](tree, node, document));
  });
  await printLines(batches, flags, {
    columns: ['source', 'value'],
    line: ({ source, value }) =>
      `${flags.withSource ? `${source}\t` : ''}${typeof value === 'number' ? formatNumber(value) : value}`,
  });
  if (matches > 0) return;
  raiseStatus(ExitStatus.problem);
  if (firstPage && !wantsRendering(flags) && isScriptShell(parse(firstPage.bytes, parseOptions(firstPage, flags))))
    warn(SHELL_HINT, firstPage.name);
}

/** A page may have millions of matches, and nested ones repeat its text, so each is taken only when its turn comes. */
function* inBatches(source: string, nodes: number[], take: (node: number) => string): Generator<Matches> {
  for (let next = 0; next < nodes.length; ) {
    const records: Matches['records'] = [];
    for (let size = 0; size < BATCH_CHARACTERS && next < nodes.length; next++) {
      const value = take(nodes[next]);
      records.push({ source, value });
      size += CHARACTERS_PER_MATCH + value.length;
    }
    yield { source, records };
  }
}
