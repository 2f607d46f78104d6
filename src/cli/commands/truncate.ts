import { type Command, Option } from 'commander';
import { type TruncateOptions, truncate } from '../../rewrite/truncate/truncate.ts';
import { examples } from '../help.ts';
import { protectInputs } from '../protect-inputs.ts';
import { addSafetyOptions, addTransformOptions, printTransformed, type TransformFlags } from '../transform.ts';
import { wholeNumber } from '../values.ts';

export function define(command: Command): void {
  command
    .summary('cut HTML to a teaser that is safe to put into another page')
    .description('Print the start of some HTML, with every element closed and nothing active in it.')
    .option('-c, --chars <count>', 'keep at most this many visible characters', wholeNumber)
    .option('-w, --words <count>', 'keep at most this many words', wholeNumber)
    .option('--ellipsis <text>', 'what marks the cut', '…')
    .addOption(new Option('--cut <where>', 'where --chars may cut').choices(['word', 'anywhere']).default('word'))
    .addHelpText('after', examples('truncate --chars 400 post.html', "truncate -w 50 --ellipsis ' [more]' < post.html"))
    .action(printTeaser);
  addTransformOptions(addSafetyOptions(command));
}

function printTeaser(input: string | undefined, flags: TransformFlags & TruncateOptions): Promise<void> {
  protectInputs(input ? [input] : [], flags);
  // Wrong usage is told before stdin is waited for.
  truncate('', flags);
  return printTransformed(input, flags, (bytes, options) => `${truncate(bytes, { ...flags, ...options })}\n`);
}
