import type { Command } from 'commander';
import { type CleanOptions, clean } from '../../rewrite/clean.ts';
import { examples } from '../help.ts';
import { addTimeLimitOption } from '../time-limit.ts';
import { addSafetyOptions, addTransformOptions, printTransformed, type TransformFlags } from '../transform.ts';
import { repeated } from '../values.ts';

export function define(command: Command): void {
  command
    .summary('turn messy markup into well-formed HTML')
    .description('Print well-formed HTML in UTF-8. By default it is a fragment with nothing active in it.')
    .option('--document', 'write a whole page')
    .option('--indent', 'put blocks on lines of their own')
    .option('--remove <selector>', 'leave out these elements; may be repeated', repeated)
    .option('--remove-attributes <names>', 'leave out these, with commas between; data-* is all such', addNames)
    .option('--remove-comments', 'leave out comments')
    .option('--remove-debris', 'leave out what Word and other word processors add')
    .addHelpText(
      'after',
      examples(
        'clean pasted.html --remove-debris --remove-attributes class,style',
        "clean page.html --document --trusted --indent --remove '.ad'",
      ),
    )
    .action((input: string | undefined, flags: TransformFlags & CleanOptions) =>
      printTransformed(input, flags, (bytes, options) => `${clean(bytes, { ...flags, ...options })}\n`),
    );
  addTimeLimitOption(command);
  addTransformOptions(addSafetyOptions(command));
}

function addNames(names: string, earlier: string[] = []): string[] {
  return [...earlier, ...names.split(/[\s,]+/)];
}
