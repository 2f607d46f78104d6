// The parts of a node's markup, as offsets into the source's view. None of these is for implied nodes.
import { isWhitespace } from '../base/whitespace.ts';
import { Kind } from './layout.ts';
import type { Tree } from './tree.ts';

const TAG_NAME = /<[^\t\n\f\r />]+/y;

/** The quote around an attribute's value, or '' if it has none. */
export function quoteOf(tree: Tree, attribute: number): string {
  const { codes } = tree.source;
  const after = String.fromCharCode(codes[tree.stop(attribute)]);
  return (after === '"' || after === "'") && codes[tree.split(attribute) - 1] === after.charCodeAt(0) ? after : '';
}

/** Where a node's markup stops. An attribute's includes its closing quote. */
export function markupStop(tree: Tree, id: number): number {
  return tree.stop(id) + (tree.kind(id) === Kind.Attribute ? quoteOf(tree, id).length : 0);
}

export function tagNameStop(tree: Tree, element: number): number {
  TAG_NAME.lastIndex = tree.start(element);
  TAG_NAME.test(tree.source.view);
  return TAG_NAME.lastIndex;
}

/** The last attribute in an element's start tag, or the element if there is none. A later `<body>` tag may add more. */
export function lastOwnAttribute(tree: Tree, element: number): number {
  const end = tree.contentStart(element);
  let last = element;
  for (let at = tagNameStop(tree, element); last + 1 < end && tree.start(last + 1) === skipSeparators(tree, at); ) {
    at = markupStop(tree, ++last);
  }
  return last;
}

export function startTagStop(tree: Tree, element: number): number {
  const last = lastOwnAttribute(tree, element);
  return skipSeparators(tree, last === element ? tagNameStop(tree, element) : markupStop(tree, last)) + '>'.length;
}

export function hasEndTag(tree: Tree, element: number): boolean {
  return tree.split(element) < tree.stop(element);
}

function skipSeparators({ source: { view } }: Tree, from: number): number {
  let at = from;
  while (view[at] === '/' || isWhitespace(view.charCodeAt(at))) at++;
  return at;
}
