// Which picture an <img> stands for. One that loads lazily has a placeholder in `src`, or nothing.
import { AttributeKey, attributeValue, findAttribute, getAttribute } from '../tree/attributes.ts';
import { NONE } from '../tree/layout.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { LAZY_SOURCES } from '../tree/urls/attributes.ts';
import { LOOKS_LIKE_URL } from '../tree/urls/index.ts';
import { srcsetUrls } from '../tree/urls/values.ts';

const keys = (names: string) => names.split(' ').map((name) => new AttributeKey(name));
const LAZY = keys(LAZY_SOURCES);
const SETS = keys('data-srcset data-lazy-srcset srcset');
const [SRC, WIDTH, HEIGHT] = keys('src width height');
/** In nodes and attributes. */
const LARGEST_PICTURE = 100;
const PLACEHOLDER = /\b(?:blank|spacer|transparent|placeholder|1x1|pixel|lazy|loading)\.(?:gif|png|svg)\b/;

/** The URL of an image as it is written, or `null` if it has only a placeholder, inline data or a counting pixel. */
export function imageSource(tree: Tree, image: number): string | null {
  const attribute = imageSourceAttribute(tree, image);
  if (attribute !== NONE) return attributeValue(tree, attribute).trim();
  if (isCountingPixel(tree, image)) return null;
  const parent = tree.parent(image);
  let found = largestOfSet(tree, image);
  if (tree.htmlTag(parent) !== Tag.picture) return found;
  for (let id = parent + 1; found === null && id < Math.min(image, parent + LARGEST_PICTURE); id++) {
    if (tree.htmlTag(id) === Tag.source) found = largestOfSet(tree, id);
  }
  return found;
}

/** The attribute that holds an image's URL and no more, or NONE. */
export function imageSourceAttribute(tree: Tree, image: number): number {
  for (const key of hasDataAttribute(tree, image) ? LAZY : []) {
    const url = urlIn(tree, image, key);
    if (url !== null && LOOKS_LIKE_URL.test(url)) return findAttribute(tree, image, key);
  }
  const url = isCountingPixel(tree, image) ? null : urlIn(tree, image, SRC);
  return url === null || PLACEHOLDER.test(url) ? NONE : findAttribute(tree, image, SRC);
}

function isCountingPixel(tree: Tree, image: number): boolean {
  return isOnePixel(tree, image, WIDTH) && isOnePixel(tree, image, HEIGHT);
}

function hasDataAttribute(tree: Tree, image: number): boolean {
  for (let id = image + 1; id < tree.end(image); id++) if (tree.source.spells(tree.start(id), 'data-')) return true;
  return false;
}

function urlIn(tree: Tree, element: number, key: AttributeKey): string | null {
  const attribute = findAttribute(tree, element, key);
  if (attribute === NONE || tree.source.spells(tree.split(attribute), 'data:')) return null;
  return attributeValue(tree, attribute).trim() || null;
}

function isOnePixel(tree: Tree, image: number, key: AttributeKey): boolean {
  const attribute = findAttribute(tree, image, key);
  return (
    attribute !== NONE &&
    tree.stop(attribute) === tree.split(attribute) + 1 &&
    tree.source.spells(tree.split(attribute), '1')
  );
}

function largestOfSet(tree: Tree, element: number): string | null {
  for (const key of SETS) {
    const set = getAttribute(tree, element, key) ?? '';
    let best: string | null = null;
    let bestSize = 0;
    for (const { href, stop } of srcsetUrls(set)) {
      const size = Number.parseFloat(set.slice(stop, stop + 12)) || 1;
      if (size > bestSize && !href.startsWith('data:')) [best, bestSize] = [href, size];
    }
    if (best !== null) return best;
  }
  return null;
}
