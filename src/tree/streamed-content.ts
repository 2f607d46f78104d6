// React sends a placeholder for each slow part of a page, and later the part itself, hidden, with a call that moves it:
//
//   <!--$?--><template id="B:0"></template>Loading<!--/$-->  ...  <div hidden id="S:0">Text</div>  $RC("B:0","S:0")
//
// `$RR` is `$RC` with style sheets. `$RS("S:1","P:1")` fills a placeholder that has no fallback such as "Loading".
import { AttributeKey, getAttribute } from './attributes.ts';
import { Kind, NONE, ROOT } from './layout.ts';
import { Tag } from './tags.ts';
import { textContent } from './text-content.ts';
import type { Tree } from './tree.ts';
import { childrenOf } from './walk.ts';

const [ID, BOUNDARY, PLACEHOLDER, SEGMENT] = ['id', 'data-bid', 'data-pid', 'data-sid'].map(
  (name) => new AttributeKey(name),
);
const PLACEHOLDER_ID = /[BP]:[\da-f]+$/;
const MOVE = /\$R([CRS])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']/g;

/** Shows the children of each streamed segment in the place of its placeholder, and no longer where they were sent. */
export function placeStreamedContent(tree: Tree, shown: Map<number, number[]>): void {
  const segments = segmentsByPlaceholder(tree);
  const parents = new Set(Array.from(segments.keys(), (placeholder) => tree.parent(placeholder)));
  for (const segment of segments.values()) {
    parents.delete(segment);
    shown.set(segment, []);
  }
  for (const parent of parents) shown.set(parent, childrenAfterMoves(tree, parent, segments));
}

function segmentsByPlaceholder(tree: Tree): Map<number, number> {
  const segments = new Map<number, number>();
  const first = firstPlaceholder(tree);
  if (first === NONE) return segments;
  const elements = new Map<string | null, number>();
  /** With none, there is no need to search a script, and those that carry React's data are huge. */
  let unfilled = 0;
  const move = (placeholderId: string | null, segmentId: string | null) => {
    const placeholder = elements.get(placeholderId) ?? NONE;
    const segment = elements.get(segmentId) ?? NONE;
    // As content only ever moves up the page, and once, no part can come to hold itself.
    if (placeholder === NONE || segment <= placeholder || tree.htmlTag(placeholder) !== Tag.template) return;
    segments.set(placeholder, segment);
    unfilled--;
    elements.delete(placeholderId);
    elements.delete(segmentId);
  };
  for (let id = first, end = tree.end(ROOT); id < end; id++) {
    if (tree.kind(id) !== Kind.Element) continue;
    const name = streamingId(tree, id);
    if (name !== null) elements.set(name, id);
    if (tree.tag(id) === Tag.script && unfilled > 0) {
      const code = tree.source.slice(tree.start(id), tree.split(id));
      for (const [, kind, a, b] of code.matchAll(MOVE)) move(kind === 'S' ? b : a, kind === 'S' ? a : b);
    } else if (tree.tag(id) === Tag.template) {
      if (name !== null) unfilled++;
      // Where inline scripts are forbidden, the call is written as attributes.
      move(getAttribute(tree, id, BOUNDARY) ?? getAttribute(tree, id, PLACEHOLDER), getAttribute(tree, id, SEGMENT));
    }
  }
  return segments;
}

/** An element's id, if it could be that of a placeholder or a segment. */
export function streamingId(tree: Tree, element: number): string | null {
  const id = getAttribute(tree, element, ID);
  return id?.includes(':') ? id : null;
}

function firstPlaceholder(tree: Tree): number {
  for (const template of tree.templateContents.keys()) {
    if (PLACEHOLDER_ID.test(getAttribute(tree, template, ID) ?? '')) return template;
  }
  return NONE;
}

function childrenAfterMoves(tree: Tree, parent: number, segments: Map<number, number>): number[] {
  const children: number[] = [];
  const waiting = childrenOf(tree, parent).reverse();
  for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
    const segment = segments.get(id);
    if (segment === undefined) {
      children.push(id);
      continue;
    }
    if (/B:[\da-f]+$/.test(getAttribute(tree, id, ID) as string)) dropFallback(tree, waiting);
    for (const child of childrenOf(tree, segment).reverse()) waiting.push(child);
  }
  return children;
}

/** A fallback reaches to the comment that closes its boundary, and may hold boundaries of its own. */
function dropFallback(tree: Tree, waiting: number[]): void {
  for (let depth = 1; depth > 0 && waiting.length > 0; ) {
    const id = waiting.pop() as number;
    const mark = tree.kind(id) === Kind.Comment ? textContent(tree, id) : '';
    if (mark === '/$') depth--;
    else if (/^\$[?!~]?$/.test(mark)) depth++;
  }
}
