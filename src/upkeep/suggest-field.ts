import type { Node } from '../dom/node.ts';
import { nameOf, PRICE, URL_ATTRIBUTE } from '../infer/fields/names.ts';
import { outlineOf } from '../infer/selectors/outline.ts';
import { PageReader } from '../recipe/page.ts';
import { isWholeDate } from '../recipe/values/date.ts';
import { attributeKey, findAttribute } from '../tree/attributes.ts';
import { NONE } from '../tree/layout.ts';

export interface FieldSuggestion {
  name: string;
  /** What the field's `as` could be; none for text. */
  as?: 'number' | 'integer' | 'date' | 'url';
  /** The node that has the value: the given one, or an attribute of it, such as an image's `src`. */
  node: Node;
}

const VALUE_ATTRIBUTES: Record<string, string[]> = {
  img: ['data-src', 'src'],
  time: ['datetime'],
  input: ['value'],
  link: ['href'],
  video: ['src'],
  audio: ['src'],
  iframe: ['src'],
};

/** A name and a type for a field that reads this node. The name is none of those `taken`. */
export function suggestField(given: Node, taken: Iterable<string> = []): FieldSuggestion {
  const node = valueNodeOf(given);
  const stem = nameOf(node, isDate(node, outlineOf(node.tree).text(node.index)));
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
