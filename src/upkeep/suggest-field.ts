// A name and a type for a field. The type needs the recipe's readers, which is why this is not in infer/.
import { sample } from '../base/sample.ts';
import type { Node } from '../dom/node.ts';
import { namesFor, PRICE, URL_ATTRIBUTE } from '../infer/fields/names.ts';
import { pictureAttribute } from '../infer/images.ts';
import { outlineOf } from '../infer/selectors/outline.ts';
import { peersOf } from '../infer/selectors/peers.ts';
import { Unreadable } from '../recipe/extension.ts';
import { PageReader } from '../recipe/page.ts';
import { takeGroupsApart } from '../recipe/take.ts';
import { isWholeDate } from '../recipe/values/date.ts';
import { number } from '../recipe/values/number.ts';
import { attributeKey, findAttribute } from '../tree/attributes.ts';
import { NONE } from '../tree/layout.ts';

export interface FieldSuggestion {
  name: string;
  /** What the field's `as` could be; none for text. */
  as?: 'number' | 'integer' | 'date' | 'url';
  /** The node that has the value: the given one, or an attribute of it, such as an image's `src`. */
  node: Node;
}

const VALUE_ATTRIBUTES = new Map([
  ['img', 'src'],
  ['time', 'datetime'],
  ['input', 'value'],
  ['link', 'href'],
  ['video', 'src'],
  ['audio', 'src'],
  ['iframe', 'src'],
]);
/** A code is made of digits, but is no number. */
const CODE_NAME = /(?:^|_)(?:id|sku|upc|ean|isbn|gtin|zip|postcode|postal|plz|code|phone|version)(?:$|_)/;
const INTEGER = /^(?:0|-?[1-9]\d{0,6})$/;
const DECIMAL = /^-?(?:0|[1-9]\d*)\.\d\d?$/;
const [MOST_NAMING_VALUES, LONGEST_NAMING_VALUE] = [24, 1000];

/** A name and a type for a field that reads this node and its like. The name is none of those `taken`. */
export function suggestField(given: Node, taken: Iterable<string> = []): FieldSuggestion {
  const node = valueNodeOf(given);
  const outline = outlineOf(node.tree);
  const peers = peersOf(outline, outline.elementOf(node.index));
  const like =
    node.type === 'attribute' ? peers.map((id) => findAttribute(node.tree, id, attributeKey(node.name))) : peers;
  const column = node.document.nodesAt(like.filter((id) => id !== NONE));
  return { ...describeColumn(node, column.includes(node) ? column : [node], taken), node };
}

/** The same for a node among those that a field reads. `preferred` is a name that the caller knows to fit. */
export function describeColumn(
  node: Node,
  column: readonly Node[],
  taken: Iterable<string>,
  preferred?: string,
): Omit<FieldSuggestion, 'node'> {
  const outline = outlineOf(node.tree);
  const filled = column.filter(({ index }) => outline.text(index) !== '');
  const as = typeOf(node, filled, preferred?.endsWith('price') ?? false);
  const values = sample(filled, MOST_NAMING_VALUES).map(({ index }) =>
    outline.text(index).slice(0, LONGEST_NAMING_VALUE),
  );
  const names = [...(preferred ? [preferred] : []), ...namesFor(node, values, as === 'date')];
  const used = new Set(taken);
  const [stem = 'text'] = names;
  let name = names.find((one) => !used.has(one)) ?? stem;
  for (let count = 2; used.has(name); count++) name = `${stem}_${count}`;
  return as && (as === 'url' || as === 'date' || !CODE_NAME.test(stem)) ? { name, as } : { name };
}

export function valueNodeOf(node: Node): Node {
  if (node.type !== 'element') return node;
  const name = node.name === 'a' && node.text === '' ? 'href' : VALUE_ATTRIBUTES.get(node.name);
  const source = node.name === 'img' ? pictureAttribute(node.tree, node.index) : NONE;
  const found = source === NONE && name ? findAttribute(node.tree, node.index, attributeKey(name)) : source;
  return found === NONE ? node : node.document.nodeAt(found);
}

/** A type that loses nothing of any value: one `01067` or `Sold out` keeps a column text. */
function typeOf(node: Node, column: readonly Node[], isPrice: boolean): FieldSuggestion['as'] {
  if (node.type === 'attribute' && URL_ATTRIBUTE.test(node.name)) return 'url';
  if (column.length === 0) return undefined;
  const outline = outlineOf(node.tree);
  const context = { locale: undefined, isData: node.type === 'attribute', page: new PageReader(node.document, {}) };
  const texts = [...new Set(column.map(({ index }) => outline.text(index)))];
  if (texts.every((text) => isWholeDate(text, context))) return 'date';
  if (texts.every((text) => INTEGER.test(text))) return 'integer';
  const isReadable = ({ index }: Node) => {
    try {
      return number.read(takeGroupsApart(node.tree, index), context) !== undefined;
    } catch (error) {
      if (error instanceof Unreadable) return false;
      throw error;
    }
  };
  const isAmount = (text: string) => isPrice || PRICE.test(text) || DECIMAL.test(text) || INTEGER.test(text);
  // Where some items are on sale, their element holds two prices; the field's selector then picks one.
  const isPair = ({ children }: Node) => children.some(({ text }) => PRICE.test(text));
  return column.every((one) => (isAmount(outline.text(one.index)) ? isReadable(one) : one !== node && isPair(one)))
    ? 'number'
    : undefined;
}
