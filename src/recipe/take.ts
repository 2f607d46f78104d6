import { UsageError } from '../base/errors.ts';
import type { Document } from '../dom/document.ts';
import { Node } from '../dom/node.ts';
import { markdownOf } from '../extractors/markdown/index.ts';
import { imageSource, isSourceSet, urlOfAttribute } from '../infer/images.ts';
import { digitsApart, groupsApart } from '../infer/numbers/element-text.ts';
import { AttributeKey, findAttribute, getAttribute } from '../tree/attributes.ts';
import { Kind, NONE } from '../tree/layout.ts';
import { metaContent } from '../tree/plain-value.ts';
import { Tag } from '../tree/tags.ts';
import { PLAIN_TAKES, TAKE_NAMES, type TakeName } from '../tree/takes.ts';
import { textContent } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';

export { TAKE_NAMES, type TakeName };

/** `document` gives the address against which URLs resolve. */
export type Take = (tree: Tree, id: number, document?: Document) => string;

const ISO_DAY = /^[12]\d{3}-\d\d-\d\d(?:[T ](?:[01]\d|2[0-3]):[0-5]\d(?::[\d.]+)?(?:Z|[-+]\d\d:?\d\d)?)?$/;
const [DATETIME, HREF, SRC] = ['datetime', 'href', 'src'].map((name) => new AttributeKey(name));

export const TAKES: Record<TakeName, Take> = {
  ...PLAIN_TAKES,
  markdown: (tree, id, document) => markdownOf(tree, id, document?.baseUrl ?? null),
};

/** For JSON, whose strings must keep their whitespace. */
export const takeVerbatim: Take = (tree, id) =>
  tree.htmlTag(id) === Tag.meta ? metaContent(tree, id) : textContent(tree, id);

/** For URLs: where a link or a picture points. Line breaks are kept for the URL parser, which drops them. */
export const takeTarget: Take = (tree, id) =>
  (tree.kind(id) === Kind.Element ? (getAttribute(tree, id, HREF) ?? getAttribute(tree, id, SRC)) : null) ??
  (isSourceSet(tree, id) ? urlOfAttribute(tree, id) : TAKES.lines(tree, id));

/** For downloads: the picture that an image stands for, where its `src` may be a placeholder. */
export const takeFile: Take = (tree, id) =>
  (tree.htmlTag(id) === Tag.img ? imageSource(tree, id) : null) ?? takeTarget(tree, id);

export const takeDigitsApart: Take = (tree, id) => digitsApart(tree, id, TAKES.text(tree, id));
export const takeGroupsApart: Take = (tree, id) => groupsApart(tree, id, TAKES.text(tree, id));

/** For dates: `<time datetime>` holds the date that its text may only hint at, as in "2 days ago". */
export const takeDate: Take = (tree, id) => {
  const text = TAKES.text(tree, id);
  if (tree.kind(id) !== Kind.Element) return text;
  let holder = id;
  while (holder < tree.end(id) && findAttribute(tree, holder, DATETIME) === NONE) holder++;
  if (holder === tree.end(id)) return text;
  // Digits outside that element may be another date.
  if (holder !== id && /\d/.test(text.replace(TAKES.text(tree, holder), ''))) return text;
  const stated = (getAttribute(tree, holder, DATETIME) as string).trim();
  return ISO_DAY.test(stated) || (/\d{4}\D|\D\d{4}/.test(stated) && !/\d{4}/.test(text)) ? stated : text;
};

/** A node as a string, as a recipe's `take` gives it. */
export function take(node: Node, how: TakeName = 'text'): string {
  if (!Object.hasOwn(TAKES, how)) throw new UsageError(`take must be one of ${TAKE_NAMES.join(', ')}, not "${how}"`);
  if (!(node instanceof Node)) throw new UsageError('take needs one node, such as document.css(selector)[0]');
  return TAKES[how](node.tree, node.index, node.document);
}
