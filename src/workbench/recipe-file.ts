import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { describeError, errorCode } from '../base/system-error.ts';
import { writeFile } from '../export/write-file.ts';
import { decodeRecipe } from '../recipe/load.ts';
import type { AnswerOf, RecipeState, RequestOf } from './protocol.ts';

/** The file that the recipe is saved in. It always stays in the folder where it began. */
export class RecipeFile {
  path: string;

  constructor(given: string | undefined) {
    this.path = path.resolve(given ?? freeName());
  }

  get folder(): string {
    return path.dirname(this.path);
  }

  state(): RecipeState {
    const bytes = read(this.path);
    const saved = bytes && { text: decodeRecipe(bytes).replace(/\r\n?/g, '\n'), version: digest(bytes) };
    return { name: path.basename(this.path), path: this.path, saved };
  }

  async save({ text, version, name }: RequestOf<'save'>): Promise<AnswerOf<'save'>> {
    const target = name === undefined ? this.path : this.beside(name);
    const old = read(target);
    if (name !== undefined && old) throw new UsageError(`${name} exists already; choose another name`);
    const hasChanged = () => {
      const now = read(target);
      return now !== null && (name !== undefined || digest(now) !== version);
    };
    async function* content() {
      yield old && decodeRecipe(old).includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
    }
    // Asked at the last moment, just before the new file takes the old one's place.
    const written = await writeFile(content(), target, () => (hasChanged() ? 'discard' : 'replace'));
    if (written) this.path = target;
    return { file: this.state(), conflict: !written };
  }

  private beside(name: string): string {
    if (/^[^./\\:\0][^/\\:\0]*$/.test(name)) return path.join(this.folder, name);
    throw new UsageError('give a plain file name, such as books.yaml; it is saved in the same folder');
  }
}

function freeName(): string {
  let name = 'recipe.yaml';
  for (let number = 2; fs.existsSync(name); number++) name = `recipe-${number}.yaml`;
  return name;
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
