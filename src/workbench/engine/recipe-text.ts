import { isDeepStrictEqual } from 'node:util';
import type * as Yaml from 'yaml';
import { yaml } from '#packages';
import { UsageError } from '../../base/errors.ts';
import { parseYaml } from '../../recipe/native/yaml.ts';
import { syntaxOf } from '../../recipe/syntax.ts';
import { pairAt, rangeIn, writtenFor } from '../../upkeep/yaml-text.ts';

export type Path = readonly (string | number)[];
type Collection = Yaml.YAMLMap | Yaml.YAMLSeq;
type Data = Record<string, unknown>;

const BY_HAND = 'this part of the recipe can only be changed in the editor';

export const isData = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const dataOr = (value: unknown): Data => (isData(value) ? value : {});

export const valueAt = (data: unknown, path: Path) =>
  path.reduce<unknown>((value, key) => (value as Data | undefined)?.[key], data);

/**
 * A YAML or JSON recipe. Each change splices its text, so comments and layout stay as they were typed.
 * `data` and all paths are those of one kind of page: the top level, or an item of `crawl.pages`.
 */
export class RecipeText {
  readonly text: string;
  readonly data: Data;
  private readonly whole: Data;
  private readonly scope: Path;
  private readonly root: Yaml.Node | null;

  static tryReading(text: string): RecipeText | undefined {
    if (syntaxOf(text) !== 'native') return undefined;
    const document = parseYaml(text);
    try {
      const data: unknown = document.toJS() ?? {};
      return document.errors.length === 0 && isData(data) ? new RecipeText(text, document.contents, data) : undefined;
    } catch {
      return undefined;
    }
  }

  static read(text: string): RecipeText {
    const recipe = RecipeText.tryReading(text);
    if (recipe) return recipe;
    if (syntaxOf(text) === 'native') throw new UsageError('mend the mistake in the recipe first');
    throw new UsageError('clicks write only YAML and JSON recipes; empty the editor to start one');
  }

  private constructor(text: string, root: Yaml.Node | null, whole: Data, scope: Path = []) {
    this.text = text;
    this.root = root;
    this.whole = whole;
    this.scope = scope;
    this.data = dataOr(valueAt(whole, scope));
  }

  /** The same recipe, seen from a kind of page as `kindsOf` counts them. That need not exist yet. */
  at(kind: number): RecipeText {
    return new RecipeText(this.text, this.root, this.whole, kind === 0 ? [] : ['crawl', 'pages', kind - 1]);
  }

  get kinds(): RecipeText[] {
    const { pages } = this.crawl;
    return Array.from({ length: 1 + (Array.isArray(pages) ? pages.length : 0) }, (_, kind) => this.at(kind));
  }

  get crawl(): Data {
    return dataOr(this.whole.crawl);
  }

  /** The names of the fields of all kinds of page. */
  get columns(): string[] {
    return this.kinds.flatMap(({ fields }) => Object.keys(fields));
  }

  get key(): string[] {
    return [this.whole.key ?? []].flat().map(String);
  }

  get fields(): Data {
    return dataOr(this.data.fields);
  }

  /** Whether it has nothing to extract yet, and nothing that could be a mistake. */
  get isBlank(): boolean {
    const { fields, crawl, each, version, $schema, match, ...others } = this.data;
    const hasFields = Object.keys(fields ?? {}).length > 0 || (isData(crawl) && 'pages' in crawl);
    return !hasFields && Object.keys(others).length === 0;
  }

  types(): Record<string, string> {
    const typed = this.kinds
      .flatMap(({ fields }) => Object.entries(fields))
      .flatMap(([name, field]) => (isData(field) && typeof field.as === 'string' ? [[name, field.as]] : []));
    return Object.fromEntries(typed);
  }

  /** Adds what is missing of the path. An index past a list's end appends. */
  set(path: Path, value: unknown): RecipeText {
    const edited = this.checked(this.withValue([...this.scope, ...path], value));
    if (isDeepStrictEqual(valueAt(edited.data, path), value)) return edited;
    throw new UsageError(BY_HAND);
  }

  rename(path: Path, name: string): RecipeText {
    const { key } = this.existingPair([...this.scope, ...path]);
    return this.checked(this.spliced(startOf(key), this.endOf(key), this.written(name)));
  }

  /** Takes a key out of its map, or an item out of its list. */
  remove(own: Path): RecipeText {
    const { text } = this;
    const path = [...this.scope, ...own];
    const holder = this.nodeAt(path.slice(0, -1)) as Collection;
    const { flow, items } = holder as { flow?: boolean; items: unknown[] };
    const pair = yaml().isSeq(holder) ? items[path.at(-1) as number] : this.existingPair(path);
    const [start, end] = [startOf(pair), this.endOf(pair)];
    const isAfterDash = yaml().isPair(pair) && text.slice(this.lineStart(start), start).includes('-');
    if (!flow && isAfterDash && items.length > 1) return this.checked(this.spliced(start, startOf(items[1]), ''));
    if (!flow) return this.checked(this.spliced(this.lineStart(start), this.lineEnd(end) + 1, ''));
    const place = items.indexOf(pair);
    if (place > 0) return this.checked(this.spliced(this.endOf(items[place - 1]), end, ''));
    return this.checked(this.spliced(start, end + (/^\s*,\s*/.exec(text.slice(end))?.[0].length ?? 0), ''));
  }

  private withValue(path: Path, value: unknown): string {
    if (!yaml().isCollection(this.root))
      return `${this.text.replace(/[^\n]$/, '$&\n')}${this.block(path, value, '')}\n`;
    let holder: Collection = this.root;
    for (let depth = 0; ; depth++) {
      const item = itemOf(holder, path[depth]);
      if (item === undefined) return this.withItem(holder, path.slice(depth), value);
      const node = yaml().isPair(item) ? item.value : item;
      const rest = path.slice(depth + 1);
      if (rest.length > 0 && yaml().isCollection(node)) {
        holder = node;
        continue;
      }
      const isEmpty = startOf(node) === this.endOf(node);
      if (rest.length === 0 && !isEmpty) return this.spliced(startOf(node), this.endOf(node), this.written(value));
      if (!isEmpty || holder.flow) throw new UsageError(BY_HAND);
      const end = this.lineEnd(startOf(item));
      if (rest.length > 0)
        return this.spliced(end, end, `\n${this.block(rest, value, this.indentAt(item) + this.step)}`);
      const colon = this.text.indexOf(':', startOf(item)) + 1;
      return this.spliced(colon, colon, ` ${this.written(value)}`);
    }
  }

  private withItem(holder: Collection, [key, ...rest]: Path, value: unknown): string {
    const followers =
      holder === this.root ? (key === 'crawl' ? [] : ['fields', 'crawl']) : key === 'start' ? ['follow'] : [];
    // Readers expect `each` above `fields`, `start` above `follow`, and `crawl` last.
    const follower = followers.map((name) => itemOf(holder, name)).find(Boolean);
    const last = holder.items.at(-1);
    if (holder.flow) {
      const inner = this.written(
        rest.reduceRight((nested, name) => (typeof name === 'number' ? [nested] : { [name]: nested }), value),
      );
      const item = typeof key === 'number' ? inner : `${this.written(key)}: ${inner}`;
      if (last === undefined) return this.spliced(startOf(holder) + 1, startOf(holder) + 1, item);
      const isOnOwnLine = this.lineStart(startOf(last)) > startOf(holder);
      const comma = isOnOwnLine ? `,\n${this.indentAt(last)}` : ', ';
      if (follower) return this.spliced(startOf(follower), startOf(follower), item + comma);
      return this.spliced(this.endOf(last), this.endOf(last), comma + item);
    }
    const indent = this.indentAt(holder);
    const lines = this.block([key, ...rest], value, indent);
    const place = follower ? this.lineStart(startOf(follower)) : this.lineEnd(this.endOf(last));
    return this.spliced(place, place, follower ? `${lines}\n` : `\n${lines}`);
  }

  private block([key, ...rest]: Path, value: unknown, indent: string): string {
    const start = typeof key === 'number' ? `${indent}-` : `${indent}${this.written(key)}:`;
    if (rest.length === 0) return `${start} ${this.written(value)}`;
    if (typeof key === 'number') return `${start} ${this.block(rest, value, `${indent}  `).trimStart()}`;
    return `${start}\n${this.block(rest, value, indent + this.step)}`;
  }

  private written(value: unknown): string {
    return writtenFor(this.text, value);
  }

  /** One level of the text's own indentation. */
  private get step(): string {
    return /^[ \t]+(?=[^\s#])/m.exec(this.text)?.[0] ?? '  ';
  }

  private nodeAt(path: Path): unknown {
    if (path.length === 0) return this.root;
    const place = path.at(-1);
    if (typeof place !== 'number') return this.existingPair(path).value;
    return (this.nodeAt(path.slice(0, -1)) as Yaml.YAMLSeq).items?.[place];
  }

  private existingPair(path: Path): Yaml.Pair {
    const pair = pairAt(this.nodeAt(path.slice(0, -1)), String(path.at(-1)));
    if (pair) return pair;
    throw new UsageError(BY_HAND);
  }

  /** Where a node's last value ends, before any comment or line break that YAML counts as its own. */
  private endOf(node: unknown): number {
    if (yaml().isPair(node)) return this.endOf(node.value ?? node.key);
    if (yaml().isCollection(node) && !node.flow) return this.endOf(node.items.at(-1));
    return rangeIn(this.text, node as Yaml.Node)[1];
  }

  private lineStart(offset: number): number {
    return this.text.slice(0, offset).lastIndexOf('\n') + 1;
  }

  private lineEnd(offset: number): number {
    return `${this.text}\n`.indexOf('\n', offset);
  }

  private indentAt(node: unknown): string {
    // The dash before the first key of a list's item counts as a space.
    const before = this.text.slice(this.lineStart(startOf(node)), startOf(node));
    return (/^[ \t]*(?:- +)?/.exec(before)?.[0] ?? '').replace('-', ' ');
  }

  private spliced(start: number, end: number, replacement: string): string {
    return this.text.slice(0, start) + replacement + this.text.slice(end);
  }

  private checked(text: string): RecipeText {
    const edited = RecipeText.tryReading(text);
    if (edited) return new RecipeText(text, edited.root, edited.whole, this.scope);
    throw new UsageError(BY_HAND);
  }
}

function itemOf(holder: Collection, key: string | number): unknown {
  return yaml().isMap(holder) ? pairAt(holder, String(key)) : holder.items[key as number];
}

function startOf(node: unknown): number {
  return ((yaml().isPair(node) ? node.key : node) as Yaml.Node).range?.[0] ?? 0;
}
