// The options of the commands that read a baseline's pages.
import type { Command } from 'commander';
import type { InputOptions } from '../input/options.ts';
import { CLIENT_OPTIONS } from '../net/options.ts';
import { LOGIN_OPTIONS, type LoginOptions } from '../run/options.ts';
import { addFlags } from './flags.ts';
import { addInputOptions, type InputFlags } from './options.ts';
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
