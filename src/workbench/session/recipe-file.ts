import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { describeError, errorCode } from '../../base/system-error.ts';
import { writeFile } from '../../export/write-file.ts';
import { decodeRecipe } from '../../recipe/load.ts';
import { syntaxOf } from '../../recipe/syntax.ts';
import type { RecipeState } from '../protocol.ts';

const RECIPE_NAME = /^[^.].*\.(?:ya?ml|json|txt|cursor|chunks)$/i;
const LARGEST_RECIPE = 256 * 1024;

export function recipeState(file: string): RecipeState {
  const bytes = read(file);
  const saved = bytes && { text: decodeRecipe(bytes).replace(/\r\n?/g, '\n'), version: digest(bytes) };
  return { name: path.basename(file), path: file, saved };
}

/** Writes nothing, and gives `false`, if there is a file with another version than this. */
export async function saveRecipe(file: string, text: string, version: string | null): Promise<boolean> {
  const old = read(file);
  const hasChanged = () => {
    const now = read(file);
    return now !== null && digest(now) !== version;
  };
  async function* content() {
    yield old && decodeRecipe(old).includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  }
  // Asked at the last moment, just before the new file takes the old one's place.
  return Boolean(await writeFile(content(), file, () => (hasChanged() ? 'discard' : 'replace')));
}

/** The workbench never leaves the folder where it began. */
export function fileIn(folder: string, name: string): string {
  if (/^[^./\\:\0][^/\\:\0]*$/.test(name)) return path.join(folder, name);
  throw new UsageError('give a plain file name, such as books.yaml; it is saved in the same folder');
}

export function freeFileIn(folder: string, isTaken: (file: string) => boolean = fs.existsSync): string {
  let name = 'recipe.yaml';
  for (let number = 2; isTaken(path.join(folder, name)); number++) name = `recipe-${number}.yaml`;
  return path.join(folder, name);
}

/** The files that look like recipes. Results and settings have the same extensions. */
export function recipesIn(folder: string): string[] {
  return fs.readdirSync(folder).filter((name) => {
    const file = path.join(folder, name);
    const stats = RECIPE_NAME.test(name) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
    if (!stats?.isFile() || stats.size > LARGEST_RECIPE) return false;
    const text = decodeRecipe(fs.readFileSync(file));
    return syntaxOf(text) !== 'native' || /\bfields["']?\s*:/.test(text);
  });
}

function read(file: string): Buffer | null {
  try {
    return fs.readFileSync(file);
  } catch (cause) {
    if (errorCode(cause) === 'ENOENT') return null;
    throw new UsageError(`cannot read the recipe ${file}: ${describeError(cause)}`, { cause });
  }
}

const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
