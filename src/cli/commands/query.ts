import { type Command, Option } from 'commander';
import { parse } from '../../dom/document.ts';
import type { Page } from '../../input/index.ts';
import { type RenderOptions, wantsRendering } from '../../net/render/options.ts';
import { isScriptShell, SHELL_HINT } from '../../net/render/shell.ts';
import { compileQuery } from '../../query/index.ts';
import { formatNumber } from '../../query/xpath/values.ts';
import { TAKE_NAMES, TAKES, type TakeName } from '../../recipe/take.ts';
import { examples } from '../help.ts';
import { addInputOptions, addOutputOptions, INPUTS_HELP, type InputFlags, type OutputFlags } from '../options.ts';
import { printLines, protectInputs } from '../output.ts';
import { mapPages, parseOptions } from '../pages.ts';
import { addRenderOptions } from '../render-options.ts';
import { ExitStatus, raiseStatus, warn } from '../report.ts';

interface QueryFlags extends InputFlags, RenderOptions, OutputFlags {
  take: TakeName;
  withSource?: boolean;
}

const TAKE_HELP = 'readable text on one line or with its lines, textContent, outer or inner HTML';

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
  addOutputOptions(addRenderOptions(addInputOptions(command)), 'text');
}

async function printMatches(selector: string, inputs: string[], flags: QueryFlags): Promise<void> {
  const query = compileQuery(selector);
  protectInputs(inputs, flags);
  let matches = 0;
  let firstPage: Page | undefined;
  const batches = mapPages(inputs, flags, (page) => {
    const { tree, index } = parse(page.bytes, parseOptions(page, flags));
    const result = query.evaluate(tree, index);
    const values = Array.isArray(result) ? result.map((node) => TAKES[flags.take](tree, node)) : [result];
    matches += values.length;
    firstPage ??= page;
    return { source: page.name, records: values.map((value) => ({ source: page.name, value })) };
  });
  await printLines(batches, flags, {
    columns: ['source', 'value'],
    line: ({ source, value }) =>
      `${flags.withSource ? `${source}\t` : ''}${typeof value === 'number' ? formatNumber(value) : value}`,
  });
  if (matches > 0) return;
  raiseStatus(ExitStatus.problem);
  if (firstPage && !wantsRendering(flags) && isScriptShell(firstPage.bytes, parseOptions(firstPage, flags)))
    warn(SHELL_HINT, firstPage.name);
}
