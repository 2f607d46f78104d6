import type { Command } from 'commander';
import { xml } from '../../rewrite/xml.ts';
import { examples } from '../help.ts';
import { addTransformOptions, printTransformed, type TransformFlags } from '../transform.ts';

export function define(command: Command): void {
  command
    .summary('convert a page to well-formed XML')
    .description('Print a page as XML in UTF-8, with HTML, SVG and MathML each in their namespace.')
    .addHelpText('after', examples('xml page.html -o page.xml'))
    .action((input: string | undefined, flags: TransformFlags) =>
      printTransformed(input, flags, (bytes, options) => `${xml(bytes, options)}\n`),
    );
  addTransformOptions(command);
}
