import { escapeAttribute } from '../../base/escape.ts';
import { asciiLowerCase } from '../../base/strings.ts';
import { isWhitespace } from '../../base/whitespace.ts';
import { attributeNameStop } from '../../tree/attributes.ts';
import { RECENT_NAMES } from '../../tree/recent-strings.ts';
import { attributeMarkup } from '../../tree/serialize.ts';
import { lastOwnAttribute, markupStop, quoteOf, tagNameStop } from '../../tree/spans.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Draft } from './draft.ts';

export interface AttributeEdit {
  /** The name in lower case. */
  key: string;
  name: string;
  /** `null` removes the attribute. */
  value: string | null;
  /** Whether the tag has the attribute already. */
  isPresent: boolean;
}

const EQUALS_NEXT = /[\t\n\f\r ]*=/y;

export function escapeInQuotes(value: string, quote: string): string {
  return quote === "'" ? escapeAttribute(value).replaceAll("'", '&#39;') : escapeAttribute(value);
}

/** A later edit of a name takes the place of an earlier one. */
export function withAttributeEdit(edits: AttributeEdit[] | null, name: string, value: string | null): AttributeEdit[] {
  const edit = { key: asciiLowerCase(name), name, value, isPresent: false };
  if (edits === null) return [edit];
  const earlier = edits.findIndex(({ key }) => key === edit.key);
  edits[earlier < 0 ? edits.length : earlier] = edit;
  return edits;
}

/** For an element with no tag in the page, gives the markup of the attributes that need one. */
export function editAttributes(draft: Draft, element: number, edits: AttributeEdit[]): string {
  const { tree } = draft;
  let isAllQuoted = true;
  for (let id = element + 1, end = tree.contentStart(element); id < end; id++) {
    const name = RECENT_NAMES.get(tree.source, tree.start(id), attributeNameStop(tree.source, tree.start(id)));
    const edit = edits.find(({ key }) => key === name);
    isAllQuoted &&= quoteOf(tree, id) !== '';
    if (edit === undefined) continue;
    draft.isGone[id] = 1;
    // A repeat would take the place of a removed attribute.
    if (edit.value === null) removeAttribute(draft, id, isAllQuoted);
    else if (!edit.isPresent) setValue(draft, id, edit.value);
    edit.isPresent = true;
  }
  let added = '';
  for (const { name, value, isPresent } of edits) {
    if (value !== null && !isPresent) added += ` ${attributeMarkup(name, value)}`;
  }
  if (added === '' || tree.isImplied(element)) return added;
  const at = placeForAttribute(tree, element);
  draft.splices.verbatim(at, at, added);
  return '';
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
