import type { Command } from 'commander';
import { EXPLAIN_OPTIONS } from '../../run/options.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { addInputOptions, addInputType, addOutputOptions } from '../options.ts';
import { RECIPE_FLAGS } from '../recipe-options.ts';
import { type ExtractFlags, extract } from './extract.ts';

export function define(command: Command): void {
  command
    .summary('run a cursor script, as extract_data.py does')
    .description('Run a cursor script on a page and print its rows as field1;field2; with no header.')
    .argument('<input>', 'the page')
    .argument('<instructions>', 'the file of the cursor script')
    .addHelpText('after', examples('extract-data page.html rows.txt', 'extract-data page.html rows.txt -o rows.xlsx'))
    .action((input: string, instructions: string, flags: ExtractFlags) =>
      extract(instructions, [input], { ...flags, syntax: 'cursor' }),
    );
  addOutputOptions(addInputType(addInputOptions(addFlags(command, EXPLAIN_OPTIONS, RECIPE_FLAGS))), 'semicolon');
}
