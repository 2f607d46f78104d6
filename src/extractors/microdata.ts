// https://html.spec.whatwg.org/multipage/microdata.html
import { splitOnWhitespace, trimWhitespace } from '../base/whitespace.ts';
import type { Node } from '../dom/node.ts';
import { AttributeKey, findAttribute, getAttribute } from '../tree/attributes.ts';
import { Kind, NONE, ROOT } from '../tree/layout.ts';
import { readableText } from '../tree/readable-text.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { absoluteOrWritten, checkNode, type ProblemHandler, problemAt } from './scope.ts';

export type MicrodataValue = string | MicrodataItem | ActionInput;

/** What schema.org makes of an `<input>` for a property like `query-input`. */
export interface ActionInput {
  valueRequired?: true;
  valueName?: string;
}

/** As in JSON-LD, a type or property is a list only where there are several. */
export interface MicrodataItem {
  type?: string | string[];
  id?: string;
  properties: Record<string, MicrodataValue | MicrodataValue[]>;
  /** The element's own value, for an item without properties. */
  value?: string;
}

const key = (name: string) => new AttributeKey(name);
const [ITEMSCOPE, ITEMPROP, ITEMTYPE, ITEMID, ITEMREF] = ['scope', 'prop', 'type', 'id', 'ref'].map((name) =>
  key(`item${name}`),
);
const [ID, CONTENT, HREF, SRC, DATA, VALUE, DATETIME] = [
  'id',
  'content',
  'href',
  'src',
  'data',
  'value',
  'datetime',
].map(key);
const [NAME, REQUIRED] = ['name', 'required'].map(key);

const URL_VALUES = new Map<Tag, AttributeKey>([
  ...[Tag.a, Tag.area, Tag.link].map((tag) => [tag, HREF] as const),
  ...[Tag.audio, Tag.embed, Tag.iframe, Tag.img, Tag.source, Tag.track, Tag.video].map((tag) => [tag, SRC] as const),
  [Tag.object, DATA],
]);
const PLAIN_VALUES = new Map([
  [Tag.data, VALUE],
  [Tag.meter, VALUE],
  [Tag.input, VALUE],
  [Tag.time, DATETIME],
]);

// With `itemref`, a small page can describe items without end. These bound the nesting, and the nodes and text read.
const DEEPEST_ITEM = 512;
const SPARE_WORK = 1_000_000;
const CHARACTERS_PER_NODE = 16;

/** The items of a page or node that are no other item's property, in order. */
export function microdata(node: Node, onProblem?: ProblemHandler): MicrodataItem[] {
  checkNode(node, 'microdata');
  const { tree } = node;
  const scopes = elementsWith(tree, node.index, ITEMSCOPE);
  const reader = new ItemReader(node, onProblem);
  const items = new Map<number, MicrodataItem>();
  for (const id of scopes) if (!getAttribute(tree, id, ITEMPROP)) items.set(id, reader.read(id));
  // An item that calls itself a property, but of nothing, is still data.
  for (const id of scopes) if (!reader.seen.has(id)) items.set(id, reader.read(id));
  return scopes.flatMap((id) => items.get(id) ?? []);
}

function elementsWith(tree: Tree, root: number, attribute: AttributeKey): number[] {
  const found: number[] = [];
  for (let id = root, end = tree.end(root); id < end; id++) {
    if (tree.head(id) !== attribute.head) continue;
    const element = tree.parent(id);
    if (findAttribute(tree, element, attribute) !== NONE) found.push(element);
    id = tree.contentStart(element) - 1;
  }
  return found;
}

class ItemReader {
  readonly seen = new Set<number>();
  private readonly node: Node;
  private readonly tree: Tree;
  private onProblem: ProblemHandler | undefined;
  private readonly open = new Set<number>();
  private work: number;
  private ids: Map<string | null, number> | undefined;

  constructor(node: Node, onProblem: ProblemHandler | undefined) {
    this.node = node;
    this.tree = node.tree;
    this.onProblem = onProblem;
    this.work = SPARE_WORK + node.tree.source.length;
  }

  read(scope: number): MicrodataItem {
    this.seen.add(scope);
    this.open.add(scope);
    const properties = new Map<string, MicrodataValue[]>();
    for (const element of this.propertiesOf(scope)) {
      const names = this.open.has(element) ? [] : [...new Set(this.words(element, ITEMPROP))];
      for (const name of names) {
        if (!this.mayReadOn(element)) break;
        const values = properties.get(name) ?? [];
        values.push(this.propertyValue(element, name));
        properties.set(name, values);
      }
    }
    this.open.delete(scope);
    const types = this.words(scope, ITEMTYPE);
    const id = getAttribute(this.tree, scope, ITEMID);
    const value = properties.size === 0 && this.work > 0 ? this.chargedValue(scope) : '';
    return {
      ...(types.length > 0 && { type: oneOrAll(types) }),
      ...(id && { id: absoluteOrWritten(this.node, id) }),
      properties: Object.fromEntries(Array.from(properties, ([name, values]) => [name, oneOrAll(values)])),
      ...(value && { value }),
    };
  }

  /** The elements that give an item its properties, in document order. */
  private propertiesOf(scope: number): number[] {
    const found: number[] = [];
    this.addProperties(scope + 1, this.tree.end(scope), found);
    const references = this.words(scope, ITEMREF);
    if (references.length === 0) return found;
    for (const reference of references) {
      const target = this.elementById(reference);
      if (target !== undefined && this.mayReadOn(scope)) this.addProperties(target, this.tree.end(target), found);
    }
    return [...new Set(found)].sort((a, b) => a - b);
  }

  private addProperties(first: number, end: number, found: number[]): void {
    const { tree } = this;
    for (let id = first; id < end; id++) {
      this.work--;
      if (tree.kind(id) !== Kind.Element) continue;
      if (findAttribute(tree, id, ITEMPROP) !== NONE) found.push(id);
      if (findAttribute(tree, id, ITEMSCOPE) !== NONE) id = tree.end(id) - 1;
    }
  }

  private propertyValue(element: number, name: string): MicrodataValue {
    const { tree } = this;
    if (findAttribute(tree, element, ITEMSCOPE) !== NONE) return this.read(element);
    if (tree.tag(element) !== Tag.input || !/-(?:in|out)put$/.test(name)) return this.chargedValue(element);
    const valueName = getAttribute(tree, element, NAME);
    return {
      ...(findAttribute(tree, element, REQUIRED) !== NONE && { valueRequired: true }),
      ...(valueName && { valueName }),
    };
  }

  private chargedValue(element: number): string {
    const value = this.stringValue(element);
    this.work -= this.tree.end(element) - element + value.length / CHARACTERS_PER_NODE;
    return value;
  }

  private stringValue(element: number): string {
    const { tree } = this;
    const tag = tree.htmlTag(element);
    const urlKey = URL_VALUES.get(tag);
    const href = urlKey && getAttribute(tree, element, urlKey);
    if (href?.trim()) return absoluteOrWritten(this.node, href);
    // The standard has `content` on <meta> alone, but pages put it anywhere, and search engines read it.
    const plain = getAttribute(tree, element, PLAIN_VALUES.get(tag) ?? CONTENT) ?? getAttribute(tree, element, CONTENT);
    return plain === null ? readableText(tree, element) : trimWhitespace(plain);
  }

  private mayReadOn(element: number): boolean {
    if (this.work > 0 && this.open.size < DEEPEST_ITEM) return true;
    this.onProblem?.(problemAt(this.node, element, 'microdata repeats itself too often; some properties are left out'));
    this.onProblem = undefined;
    return false;
  }

  private elementById(id: string): number | undefined {
    const { tree } = this;
    // In reverse, so that the first element with an id keeps it.
    this.ids ??= new Map(
      elementsWith(tree, ROOT, ID)
        .reverse()
        .map((element) => [getAttribute(tree, element, ID), element]),
    );
    return this.ids.get(id);
  }

  private words(element: number, attribute: AttributeKey): string[] {
    return splitOnWhitespace(getAttribute(this.tree, element, attribute) ?? '');
  }
}

function oneOrAll<Value>(values: Value[]): Value | Value[] {
  return values.length === 1 ? values[0] : values;
}
