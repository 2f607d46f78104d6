import type { Command } from 'commander';
import { parse } from '../../dom/document.ts';
import { examples } from '../help.ts';
import { addInputOptions, addOutputOptions, INPUTS_HELP, type InputFlags, type OutputFlags } from '../options.ts';
import { printLines } from '../output.ts';
import { mapPages, parseOptions } from '../pages.ts';
import { protectInputs } from '../protect-inputs.ts';
import { ExitStatus, raiseStatus } from '../report.ts';

export function define(command: Command): void {
  command
    .summary('list the parse errors of pages')
    .description('List where pages break the rules of HTML, as page:line:column: code. Exits with 1 if any does.')
    .argument('[input...]', INPUTS_HELP)
    .addHelpText('after', examples('errors page.html', 'errors site/ -o errors.csv'))
    .action(listErrors);
  addOutputOptions(addInputOptions(command), 'text');
}

function listErrors(inputs: string[], flags: InputFlags & OutputFlags): Promise<void> {
  protectInputs(inputs, flags);
  const batches = mapPages(inputs, flags, (page) => {
    const { errors } = parse(page.bytes, { ...parseOptions(page, flags), type: 'html' });
    if (errors.length > 0) raiseStatus(ExitStatus.problem);
    const source = page.name;
    return { source, records: errors.map(({ line, column, code }) => ({ source, line, column, code })) };
  });
  return printLines(batches, flags, {
    columns: ['source', 'line', 'column', 'code'],
    line: ({ source, line, column, code }) => `${source}:${line}:${column}: ${code}`,
  });
}
