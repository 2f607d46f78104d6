import fs from 'node:fs';
import { UsageError } from '../base/errors.ts';
import { partialName } from '../export/partial-name.ts';
import type { FileFlags } from './options.ts';

export interface OwnFileFlags extends FileFlags {
  recipeFile?: string;
  plugin?: readonly string[];
  cookiesFile?: string;
}

/** The files of the run itself, which are no input although they lie in a folder or match a glob. */
export function ownFilesOf({ recipeFile, plugin = [], cookiesFile, output }: OwnFileFlags): string[] {
  return [recipeFile, ...plugin, cookiesFile, output && partialName(output)].filter((file) => file !== undefined);
}

/** Refuses `-o page.html`, for a command whose output is no new version of what it reads. */
export function protectInputs(inputs: readonly string[], { output }: FileFlags): void {
  const target = output !== undefined && identity(output);
  if (target && inputs.some((input) => identity(input) === target)) {
    throw new UsageError(`${output} is also an input, and would be overwritten; name another output file`);
  }
}

function identity(file: string): string | undefined {
  try {
    const stats = fs.statSync(file, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}
