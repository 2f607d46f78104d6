import type { Command } from 'commander';
import { parse } from '../../dom/document.ts';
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
import { mapPages, parseOptions } from '../pages.ts';
import { protectInputs } from '../protect-inputs.ts';
import { ExitStatus, raiseStatus, warn } from '../report.ts';

interface TitleFlags extends InputFlags, OutputFlags {
  withSource?: boolean;
}

export function define(command: Command): void {
  command
    .summary('print the titles of pages')
    .description(
      "Print each page's title on a line. A download ends as soon as the title is certain. " +
        'A page without a title gives an empty line, and the exit status 1. ' +
        'So that lines match the inputs, one that cannot be read gives an empty line too, unless lines start with their source.',
    )
    .argument('[input...]', INPUTS_HELP)
    .option('-H, --with-source', "start each line with the page's name and a tab")
    .addHelpText(
      'after',
      examples('title https://example.com/', 'title pages/ -o titles.csv', 'xargs tagsift title -H < urls.txt'),
    )
    .action(printTitles);
  addOutputOptions(addInputType(addInputOptions(command)), 'text');
}

function printTitles(inputs: string[], flags: TitleFlags): Promise<void> {
  protectInputs(inputs, flags);
  const batches = mapPages(inputs, { ...flags, isEnough: (prefix) => prefix.settledTitle() !== undefined }, (page) => {
    const { title } = parse(page.bytes, parseOptions(page, flags));
    if (title === null) {
      warn('the page has no title', page.name);
      raiseStatus(ExitStatus.problem);
    }
    return { source: page.name, records: [{ source: page.name, title }] };
  });
  return printLines(batches, flags, {
    columns: ['source', 'title'],
    keepsPlaces: !flags.withSource,
    line: ({ source, title }) => `${flags.withSource ? `${source}\t` : ''}${title ?? ''}`,
  });
}
