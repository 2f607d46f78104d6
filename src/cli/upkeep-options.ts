// The options of the commands that read a baseline's pages.
import type { Command } from 'commander';
import { UsageError } from '../base/errors.ts';
import type { InputOptions } from '../input/index.ts';
import { clientOptions, collect, NETWORK_GROUP } from './network.ts';
import { addInputOptions, type InputFlags } from './options.ts';
import { addRecipeOptions, type RecipeFlags } from './recipe-options.ts';

/** What `addUpkeepOptions` gives an action. */
export interface UpkeepFlags extends InputFlags, RecipeFlags {
  credentialsFor?: string[];
}

export function addUpkeepOptions(command: Command): void {
  addInputOptions(addRecipeOptions(command))
    .optionsGroup(NETWORK_GROUP)
    .option(
      '--credentials-for <url>',
      "send credentials to this origin's pages, named or not; may be repeated",
      origins,
    )
    .optionsGroup('');
}

/** `inputs` are what the user named in this run. */
export function readOptions<Flags extends UpkeepFlags>(flags: Flags, inputs: readonly string[]): Flags & InputOptions {
  return { ...flags, ...clientOptions(flags, inputs), credentialUrls: flags.credentialsFor };
}

function origins(text: string, earlier?: string[]): string[] {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return collect(text, earlier);
  throw new UsageError('--credentials-for needs a URL, such as https://example.com');
}
