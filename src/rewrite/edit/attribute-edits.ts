import { escapeAttribute } from '../../base/escape.ts';
import { isWhitespace } from '../../base/whitespace.ts';
import { attributeNameAt, attributeNameStop } from '../../tree/attributes.ts';
import { attributeMarkup } from '../../tree/serialize.ts';
import { lastOwnAttribute, markupStop, quoteOf, tagNameStop } from '../../tree/spans.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Draft } from './draft.ts';

/** By lower-case name. A `value` of `null` removes the attribute. */
export type AttributeEdits = Map<string, { name: string; value: string | null }>;

const EQUALS_NEXT = /[\t\n\f\r ]*=/y;

export function escapeInQuotes(value: string, quote: string): string {
  return quote === "'" ? escapeAttribute(value).replaceAll("'", '&#39;') : escapeAttribute(value);
}

export function editAttributes(draft: Draft, element: number, edits: AttributeEdits): void {
  const { tree } = draft;
  const present = new Set<string>();
  let isAllQuoted = true;
  for (let id = element + 1, end = tree.contentStart(element); id < end; id++) {
    const name = attributeNameAt(tree.source, tree.start(id));
    const edit = edits.get(name);
    isAllQuoted &&= quoteOf(tree, id) !== '';
    if (edit === undefined) continue;
    draft.isGone[id] = 1;
    // A repeat would take the place of a removed attribute.
    if (edit.value === null) removeAttribute(draft, id, isAllQuoted);
    else if (!present.has(name)) setValue(draft, id, edit.value);
    present.add(name);
  }
  let added = '';
  for (const [key, { name, value }] of edits) {
    if (value !== null && !present.has(key)) added += ` ${attributeMarkup(name, value)}`;
  }
  if (added === '') return;
  if (tree.isImplied(element))
    throw draft.refusal(element, 'has no tag in the page, so it cannot be given an attribute');
  const at = placeForAttribute(tree, element);
  draft.splices.verbatim(at, at, added);
}

export function setValue({ tree, splices }: Draft, attribute: number, value: string): void {
  const quote = quoteOf(tree, attribute);
  const start = tree.split(attribute);
  const equals = start === attributeNameStop(tree.source, tree.start(attribute)) ? '=' : '';
  const markup = quote === '' ? `${equals}"${escapeAttribute(value)}"` : escapeInQuotes(value, quote);
  splices.verbatim(start, tree.stop(attribute), markup);
}

function removeAttribute({ tree, splices }: Draft, attribute: number, isAfterQuotes: boolean): void {
  const { view } = tree.source;
  const stop = markupStop(tree, attribute);
  let start = tree.start(attribute);
  // The space before it may be all that parts its neighbours, and a value without quotes would take in a slash.
  if (view[stop] === '>' || (isAfterQuotes && view.startsWith('/>', stop)) || isWhitespace(view.charCodeAt(stop)))
    while (isWhitespace(view.charCodeAt(start - 1))) start--;
  // A name that starts with "=" would become the value of the attribute before.
  EQUALS_NEXT.lastIndex = stop;
  splices.verbatim(start, stop, EQUALS_NEXT.test(view) ? ' /' : '');
}

/** After the others, unless the tag ends like `href=>` and would take the new one for a value. */
function placeForAttribute(tree: Tree, element: number): number {
  const last = lastOwnAttribute(tree, element);
  const isOpenEnded = () =>
    tree.split(last) === markupStop(tree, last) && tree.split(last) > attributeNameStop(tree.source, tree.start(last));
  return last === element || isOpenEnded() ? tagNameStop(tree, element) : markupStop(tree, last);
}
