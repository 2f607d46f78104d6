// Which picture an <img> stands for. One that loads lazily has a placeholder in `src`, or nothing.
import { AttributeKey, attributeName, attributeValue, findAttribute, getAttribute } from '../tree/attributes.ts';
import { Kind, LOWER_CASE_BIT, NONE } from '../tree/layout.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { LAZY_SOURCES } from '../tree/urls/attributes.ts';
import { LOOKS_LIKE_URL } from '../tree/urls/index.ts';
import { srcsetUrls } from '../tree/urls/values.ts';
import { repeated, wordOf } from '../tree/words.ts';

const keys = (names: string) => names.split(' ').map((name) => new AttributeKey(name));
const LAZY = keys(LAZY_SOURCES);
const LAZY_INITIALS = [...new Set(LAZY.map(({ name }) => name.charCodeAt('data-'.length)))];
const [DATA, LOWER_CASE] = [wordOf('data'), repeated(LOWER_CASE_BIT)];
const LAZY_SETS = keys('data-srcset data-lazy-srcset');
const SETS = [...LAZY_SETS, ...keys('srcset')];
const [SRC, WIDTH, HEIGHT] = keys('src width height');
/** In nodes and attributes. */
const LARGEST_PICTURE = 100;
const [SLASH, LOWER_Z] = [0x2f, 0x7a];
/** It starts at the dot, which is quicker to look for than the start of a word. */
const PLACEHOLDER = /\.(?:gif|png|svg)\b(?<=\b(?:blank|spacer|transparent|placeholder|1x1|pixel|lazy|loading)\..{3})/;
/** A picture under 100 pixels wide, which is shown until one of a lazy set has loaded. */
const PREVIEW = /[_/-]\d\d?(?:w|x\d{0,2})[_/.]|\bw(?:idth)?=\d\d?\b|lqip/;

/** The URL of an image as it is written, or `null` if it has only a placeholder, inline data or a counting pixel. */
export function imageSource(tree: Tree, image: number): string | null {
  const attribute = pictureAttribute(tree, image);
  return attribute === NONE ? null : urlOfAttribute(tree, attribute).trim();
}

/** The attribute with an image's URL or else with a set of them, which may be on a `<source>` before it; or NONE. */
export function pictureAttribute(tree: Tree, image: number): number {
  let found = imageSourceAttribute(tree, image);
  if (found !== NONE || isCountingPixel(tree, image)) return found;
  const parent = tree.parent(image);
  found = setOf(tree, image);
  if (tree.htmlTag(parent) !== Tag.picture) return found;
  for (let id = parent + 1; found === NONE && id < Math.min(image, parent + LARGEST_PICTURE); id++) {
    if (tree.htmlTag(id) === Tag.source) found = setOf(tree, id);
  }
  return found;
}

/** Whether a node is a `srcset`, or one that is loaded lazily. */
export function isSourceSet(tree: Tree, node: number): boolean {
  return tree.kind(node) === Kind.Attribute && attributeName(tree, node).endsWith('srcset');
}

/** An attribute's value; of a set of pictures, the largest. */
export function urlOfAttribute(tree: Tree, attribute: number): string {
  const value = attributeValue(tree, attribute);
  return isSourceSet(tree, attribute) ? largestOfSet(value) : value;
}

/** The attribute that holds an image's URL and no more, or NONE. */
export function imageSourceAttribute(tree: Tree, image: number): number {
  if (mayBeLazy(tree, image)) {
    for (const key of LAZY) {
      const lazy = urlIn(tree, image, key);
      if (lazy !== NONE && LOOKS_LIKE_URL.test(attributeValue(tree, lazy).trim())) return lazy;
    }
    if (setOf(tree, image, LAZY_SETS) !== NONE && PREVIEW.test(getAttribute(tree, image, SRC) ?? '')) return NONE;
  }
  const source = isCountingPixel(tree, image) ? NONE : urlIn(tree, image, SRC);
  return source === NONE || PLACEHOLDER.test(tree.source.slice(tree.split(source), tree.stop(source))) ? NONE : source;
}

function isCountingPixel(tree: Tree, image: number): boolean {
  return isOnePixel(tree, image, WIDTH) && isOnePixel(tree, image, HEIGHT);
}

function mayBeLazy(tree: Tree, image: number): boolean {
  for (let id = image + 1; id < tree.end(image); id++) {
    const start = tree.start(id);
    const isData = (tree.source.words.getInt32(start, true) | LOWER_CASE) === DATA;
    if (isData && LAZY_INITIALS.includes(tree.source.codes[start + 'data-'.length] | LOWER_CASE_BIT)) return true;
  }
  return false;
}

/** The attribute, unless it is blank or holds inline data. */
function urlIn(tree: Tree, element: number, key: AttributeKey): number {
  const attribute = findAttribute(tree, element, key);
  if (attribute === NONE || tree.source.spells(tree.split(attribute), 'data:')) return NONE;
  const first = tree.source.codes[tree.split(attribute)];
  const isFilled = tree.stop(attribute) > tree.split(attribute) && first >= SLASH && first <= LOWER_Z;
  return isFilled || attributeValue(tree, attribute).trim() !== '' ? attribute : NONE;
}

function isOnePixel(tree: Tree, image: number, key: AttributeKey): boolean {
  const attribute = findAttribute(tree, image, key);
  return (
    attribute !== NONE &&
    tree.stop(attribute) === tree.split(attribute) + 1 &&
    tree.source.spells(tree.split(attribute), '1')
  );
}

function setOf(tree: Tree, element: number, names = SETS): number {
  const sets = names.map((key) => findAttribute(tree, element, key));
  return sets.find((id) => id !== NONE && largestOfSet(attributeValue(tree, id)) !== '') ?? NONE;
}

function largestOfSet(set: string): string {
  let [best, bestSize] = ['', 0];
  for (const { href, stop } of srcsetUrls(set)) {
    const size = Number.parseFloat(set.slice(stop, stop + 12)) || 1;
    if (size > bestSize && !href.startsWith('data:')) [best, bestSize] = [href, size];
  }
  return best;
}

/** What stands in for an address until a script puts the real one there. */
export function isPlaceholder(value: string): boolean {
  return /^(?:data:|javascript:|#?$)|(?:placeholder|blank|spacer|loading)\.\w+$/i.test(value);
}
