import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { whole } from '../export/destination.ts';
import { COMMANDS } from './commands.ts';
import { nameFlagsOf } from './flag-names.ts';
import { examples } from './help.ts';
import { printText } from './output.ts';
import { ExitStatus, printMessage, raiseStatus } from './report.ts';

const EXIT_STATUS_HELP = `
Exit status:
  0  done
  1  ran and found a problem, such as no match or a required field missing
  2  wrong usage or an invalid recipe
  3  an input could not be read or fetched, or the output could not be written`;

export async function run(args: string[]): Promise<void> {
  let helpOrVersion = '';
  const program = new Command('tagsift')
    .description('Get data out of real, broken HTML. Data goes to stdout, and messages go to stderr.')
    .version(manifest.version)
    .exitOverride()
    .hook('preAction', (_program, command) => nameFlagsOf(command))
    .configureOutput({
      writeOut: (text) => (helpOrVersion += text),
      writeErr: (text) => printMessage(text.replace(/\n$/, '')),
    })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', EXIT_STATUS_HELP)
    .addHelpText('after', examples("query 'h1' page.html", 'extract recipe.yaml pages/ -o out.csv', 'help extract'));

  const names = Object.hasOwn(COMMANDS, args[0]) ? [args[0]] : Object.keys(COMMANDS);
  for (const name of args[0] === '--version' ? [] : names) {
    const { define } = await COMMANDS[name]();
    define(program.command(name).showHelpAfterError(`(see tagsift ${name} --help)`));
  }

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) raiseStatus(ExitStatus.usage);
  }
  // Printed as data is, so that a closed pipe or a full disk is dealt with.
  if (helpOrVersion) await printText(whole(helpOrVersion), {});
}
