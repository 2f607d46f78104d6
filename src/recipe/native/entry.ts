import { nearest } from '../../base/suggest.ts';
import type { ParserContext } from '../extension.ts';
import { RecipeError, type RecipePath } from '../problems.ts';

/** Where the parts of a native recipe are in its text. */
export interface Origin {
  file: string | undefined;
  /** `within` is an offset into a string value, or asks for the value's key. */
  locate(path: RecipePath, within: number | 'key' | undefined): { text: string; offset: number };
}

/** Better advice for an unknown word than the list of known ones, if there is any. */
export type Hint = (word: string, known: readonly string[], value?: unknown) => string | undefined;

const DEEPEST = 64;

/** A part of a native recipe, which knows how to check itself and to point at a mistake. */
export class Entry {
  readonly value: unknown;
  readonly path: RecipePath;
  private readonly origin: Origin;

  constructor(value: unknown, origin: Origin, path: RecipePath = []) {
    this.value = value;
    this.origin = origin;
    this.path = path;
  }

  get isMap(): boolean {
    return typeof this.value === 'object' && this.value !== null && !Array.isArray(this.value);
  }

  fail(reason: string, { hint, offset }: { hint?: string; offset?: number | 'key' } = {}): never {
    throw new RecipeError(
      reason,
      { ...this.origin.locate(this.path, offset), file: this.origin.file, hint },
      this.path,
    );
  }

  /** A map's entries in order. With `allowed`, other keys are refused. */
  entries(what: string, allowed?: readonly string[], hint?: Hint): Map<string, Entry> {
    if (!this.isMap) {
      const lacksSpace = typeof this.value === 'string' && /^[^\s:]+:\S/.test(this.value);
      const listHint = Array.isArray(this.value) ? 'leave out the dashes or brackets of a list' : undefined;
      this.fail(`expected ${what}`, { hint: lacksSpace ? 'put a space after the colon' : listHint });
    }
    const given = Object.entries(this.value as object).filter(([, value]) => value !== undefined);
    // An object moves keys such as 2024 to the front.
    if (given.some(([key]) => /^\d+$/.test(key))) {
      const offsets = new Map(given.map(([key]) => [key, this.origin.locate([...this.path, key], 'key').offset]));
      given.sort(([one], [other]) => Number(offsets.get(one)) - Number(offsets.get(other)));
    }
    const entries = new Map(given.map(([key, value]) => [key, this.child(key, value)]));
    for (const [key, entry] of entries) {
      if (allowed?.includes(key) === false)
        entry.fail(`unknown key "${key}"`, {
          offset: 'key',
          hint: hint?.(key, allowed, entry.value) ?? among(key, allowed),
        });
    }
    return entries;
  }

  /** A list's items. Any other value counts as a list of one. */
  items(): Entry[] {
    if (!Array.isArray(this.value)) return [this];
    if (this.value.length === 0) this.fail('the list is empty');
    return this.value.map((value, index) => this.child(index, value));
  }

  string(what: string): string {
    return typeof this.value === 'string' && this.value.trim() !== '' ? this.value : this.fail(`expected ${what}`);
  }

  boolean(): boolean {
    return typeof this.value === 'boolean' ? this.value : this.fail('expected true or false');
  }

  oneOf<Name extends string>(names: readonly Name[], hint?: Hint): Name {
    if (names.includes(this.value as Name)) return this.value as Name;
    if (this.value === null) this.fail(`${this.path.at(-1)} has no value`, { hint: among('', names) });
    const word = String(this.value);
    return this.fail(`${this.path.at(-1)} cannot be "${word}"`, { hint: hint?.(word, names) ?? among(word, names) });
  }

  /** For a parser whose argument this is. */
  context(follows = false, isFollowed = false): ParserContext {
    return { follows, isFollowed, fail: (reason, details) => this.fail(reason, details) };
  }

  /** Another value in this one's place. */
  as(value: unknown): Entry {
    return new Entry(value, this.origin, this.path);
  }

  private child(key: string | number, value: unknown): Entry {
    if (this.path.length >= DEEPEST) this.fail('the recipe is nested too deeply, or contains itself');
    return new Entry(value, this.origin, [...this.path, key]);
  }
}

/** A hint for a word that is none of the known ones. */
export function among(word: string, known: readonly string[]): string {
  const near = nearest(word, known);
  return near ? `did you mean "${near}"?` : `use one of ${known.join(', ')}`;
}
