import type { Node } from '../../dom/node.ts';
import { PageReader } from '../../recipe/page.ts';
import { isWholeDate } from '../../recipe/values/date.ts';
import { attributeKey, findAttribute } from '../../tree/attributes.ts';
import { NONE } from '../../tree/layout.ts';
import { kindOfName, NameKind, stemOf, wordsOf } from '../names.ts';
import { type Outline, outlineOf } from '../outline.ts';
import { columnHeader, labelOf, leadingLabel } from './labels.ts';
import { peersOf } from './peers.ts';

export interface FieldSuggestion {
  name: string;
  /** What the field's `as` could be; none for text. */
  as?: 'number' | 'integer' | 'date' | 'url';
  /** The node that has the value: the given one, or an attribute of it, such as an image's `src`. */
  node: Node;
}

const PRICE = /^(?:\p{Sc}|[A-Z]{3}) ?\d[\d.,' ]{0,30}$|^\d[\d.,' ]{0,30}(?:\p{Sc}|[A-Z]{3})$/u;
const URL_ATTRIBUTE = /^(?:href|src|poster|data-(?:src|href|url))$/;
const VALUE_ATTRIBUTES: Record<string, string[]> = {
  img: ['data-src', 'src'],
  time: ['datetime'],
  input: ['value'],
  link: ['href'],
  video: ['src'],
  audio: ['src'],
  iframe: ['src'],
};
const FILLER = /^(?:js|c|o|el|item|product|card|post|entry|list|field|value|color|wrapper|container|inner|link|og)$/;
const MOST_WORDS = 3;

/** A name and a type for a field that reads this node. The name is none of those `taken`. */
export function suggestField(given: Node, taken: Iterable<string> = []): FieldSuggestion {
  const node = valueNodeOf(given);
  const stem = nameOf(node);
  const used = new Set(taken);
  let name = stem;
  for (let number = 2; used.has(name); number++) name = `${stem}_${number}`;
  const as = typeOf(node, stem);
  return as ? { name, as, node } : { name, node };
}

function valueNodeOf(node: Node): Node {
  if (node.type !== 'element') return node;
  const names =
    node.name === 'a' && node.text === ''
      ? ['href']
      : Object.hasOwn(VALUE_ATTRIBUTES, node.name)
        ? VALUE_ATTRIBUTES[node.name]
        : [];
  const found = names.map((name) => findAttribute(node.tree, node.index, attributeKey(name))).find((id) => id !== NONE);
  return found === undefined ? node : node.document.nodeAt(found);
}

function typeOf(node: Node, name: string): FieldSuggestion['as'] {
  if (node.type === 'attribute' && URL_ATTRIBUTE.test(node.name)) return 'url';
  const text = outlineOf(node.tree).text(node.index);
  if (isDate(node, text)) return 'date';
  // A code is made of digits, but is no number.
  if (/(?:^|_)(?:id|sku|upc|ean|isbn|gtin|zip|code|phone|version)(?:$|_)/.test(name)) return undefined;
  if (/^(?:0|[1-9]\d{0,6})$/.test(text)) return 'integer';
  return PRICE.test(text) || /^-?\d+\.\d\d?$/.test(text) ? 'number' : undefined;
}

function isDate({ document, type }: Node, text: string): boolean {
  return isWholeDate(text, { locale: undefined, isData: type === 'attribute', page: new PageReader(document, {}) });
}

function nameOf(node: Node): string {
  const outline = outlineOf(node.tree);
  const element = node.document.nodeAt(outline.elementOf(node.index));
  if (node.type === 'attribute' && URL_ATTRIBUTE.test(node.name)) return element.name === 'img' ? 'image' : 'url';
  if (node.type === 'attribute' && /^(?:data-.|title$|alt$)/.test(node.name))
    return asName(node.name.replace('data-', '')) || 'value';
  const wrappers = outline
    .ancestors(element.index)
    .filter((id) => outline.length(id) === outline.length(element.index));
  const chain = [element, ...node.document.nodesAt(wrappers.slice(0, 2))];
  const classes = chain
    .flatMap((one) => [...outline.classes(one.index), one.attr('id') ?? ''])
    .map((name) => stemOf(name) ?? name);
  const text = outline.text(node.index);
  const names = [
    element.attr('itemprop') ?? element.attr('property') ?? element.attr('name'),
    columnHeader(outline, element.index),
    namingLabel(outline, element.index),
    chain.some(({ name }) => /^(?:h[1-4]|title)$/.test(name)) ? 'title' : leadingLabel(outline, element.index),
    PRICE.test(text) ? 'price' : undefined,
    ...classes.filter((name) => kindOfName(name) === NameKind.Meaningful).map(withoutFiller),
    listName(outline, element.index),
    element.name === 'time' || isDate(node, text) ? 'date' : undefined,
  ];
  return names.map((name) => asName(name ?? '')).find(Boolean) ?? 'text';
}

/** Bare items are named after their list: `<ul class="tags">`. */
function listName(outline: Outline, element: number): string | undefined {
  const list = outline.ancestors(element).find((id) => outline.length(id) > outline.length(element));
  if (list === undefined || new Set(outline.children(list).map((id) => outline.name(id))).size > 1) return undefined;
  const name = outline.classes(list).find((one) => kindOfName(one) === NameKind.Meaningful);
  return name && /s$/.test(name) ? withoutFiller(name) : undefined;
}

/** Bold text that differs from record to record, such as an author before a comment, is data and names nothing. */
function namingLabel(outline: Outline, element: number): string | undefined {
  const label = labelOf(outline, element);
  if (!label || label.isHeading) return undefined;
  const others = peersOf(outline, element).filter((peer) => peer !== element);
  return others.length < 2 || others.some((peer) => labelOf(outline, peer)?.text === label.text)
    ? label.text
    : undefined;
}

function withoutFiller(name: string): string {
  const words = wordsOf(name.replace(/^.+__(?=.)/, ''));
  return words.filter((word) => !FILLER.test(word)).join(' ');
}

function asName(text: string): string {
  return wordsOf(text).slice(0, MOST_WORDS).join('_');
}
