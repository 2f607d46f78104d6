// The options of the commands that read a baseline's pages.
import type { Command } from 'commander';
import { listSources } from '../input/index.ts';
import type { InputOptions } from '../input/options.ts';
import { CLIENT_OPTIONS } from '../net/options.ts';
import { LOGIN_OPTIONS, type LoginOptions } from '../run/options.ts';
import { addFlags } from './flags.ts';
import { addInputOptions, type InputFlags } from './options.ts';
import { type OwnFileFlags, ownFilesOf } from './protect-inputs.ts';
import { addRecipeOptions, type RecipeFlags } from './recipe-options.ts';
import { warn } from './report.ts';

export type UpkeepFlags = InputFlags & RecipeFlags & LoginOptions;

export function addUpkeepOptions(command: Command): void {
  const help = "send credentials to this origin's pages, named or not";
  addFlags(
    addInputOptions(addRecipeOptions(command)),
    { credentialUrls: { ...CLIENT_OPTIONS.credentialUrls, help } },
    LOGIN_OPTIONS,
  );
}

/** `inputs` are what the user named in this run. */
export function readOptions<Flags extends UpkeepFlags>(flags: Flags, inputs: readonly string[]): Flags & InputOptions {
  return { ...flags, namedUrls: inputs, onWarning: warn };
}

/** A folder or a glob that holds a file of the run's own gives way to its other files. */
export async function withoutOwnFiles(inputs: readonly string[], flags: OwnFileFlags): Promise<string[]> {
  const lists = inputs.map(async (input) => {
    const [all, others] = await Promise.all([listSources([input]), listSources([input], ownFilesOf(flags))]);
    return all.length === others.length ? input : others.map(({ name }) => name);
  });
  return (await Promise.all(lists)).flat();
}
