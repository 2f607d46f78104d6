// A redesign may put another match before the one that was meant, or an item beyond the reach of its list's selector.

import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { scopeOf } from '../../infer/selectors/scopes.ts';
import { quoted } from '../../recipe/problems.ts';
import { NONE } from '../../tree/layout.ts';
import type { Part, Reading } from '../parts.ts';
import type { IndexedPage } from '../relocate/features/indexed-page.ts';
import type { Piece } from '../relocate/features/pieces.ts';
import { Candidates } from '../relocate/match/candidates.ts';
import type { PagePair } from '../relocate/match/page-pair.ts';
import { LEADS, VALUES } from '../relocate/weights.ts';
import type { Finding } from './finding.ts';
import { isOfNewLook, lookOf, readMarkupTest } from './looks.ts';
import { hasNewTemplate } from './new-template.ts';

/**
 * A finding if an old value now stands unread behind an item of another kind, in markup that the old page did not have.
 * A list that is only ranked anew, or has a new first item, keeps its markup.
 */
export function findWrongFirstMatch(pair: PagePair, old: Part, now: Part): Finding | undefined {
  if (!readsFirstNodes(old, now)) return undefined;
  const { before, after } = pair.comparison;
  const stillRead = new Set(now.readings.map(({ raw }) => raw));
  const lost = old.readings.filter(({ raw, node }) => !stillRead.has(raw) && before.outline.elementOf(node) === node);
  const texts = new Set(lost.map(({ node }) => textOf(before, node)));
  const copies = unreadCopies(before, old, texts);
  const readInstead = readInsteadOf(after.outline, now);
  const { outline } = after;
  for (const [text, elements] of unreadCopies(after, now, texts)) {
    for (const element of copies.has(text) ? [] : elements) {
      const first = readInstead(element);
      if (!first || !isOfNewLook(pair, element)) continue;
      return {
        kind: 'moved',
        message: `it now reads ${quoted(first.raw)}, which has come before ${quoted(outline.text(element))}`,
      };
    }
  }
  return undefined;
}

/**
 * A finding if a value is a text that stood unread behind an item of another kind, in markup that the old page did not
 * have. This tells of a displacement where the value that was meant has changed too.
 */
export function findIntrudingMatch(pair: PagePair, old: Part, now: Part): Finding | undefined {
  if (!readsFirstNodes(old, now)) return undefined;
  const { before, after } = pair.comparison;
  const oldTexts = new Set(old.readings.map(({ node }) => textOf(before, node)));
  const fresh = now.readings.filter(
    ({ node }) => after.outline.elementOf(node) === node && !oldTexts.has(textOf(after, node)),
  );
  const copies = unreadCopies(before, old, new Set(fresh.map(({ node }) => textOf(after, node))));
  const readInstead = readInsteadOf(before.outline, old);
  // A short value may be such a text by chance.
  const isOwn = (node: number) => {
    const { own, rival } = new Candidates(pair.comparison, old).scoresOf(after.pieceAt(node) as Piece);
    return own > LEADS.clear * rival;
  };
  const intruder = fresh.find(
    ({ node }) => copies.get(textOf(after, node))?.some(readInstead) && isOfNewLook(pair, node) && !isOwn(node),
  );
  return intruder && { kind: 'moved', message: `it now reads ${quoted(intruder.raw)}, which stood behind its value` };
}

/** A finding if an old item of a list still stands on a redesigned page, just like those that are read, but is not. */
export function findMissedItems(pair: PagePair, old: Part, now: Part): Finding | undefined {
  if (!old.all || [...old.scopes, ...now.scopes].includes(NONE)) return undefined;
  const { before, after } = pair.comparison;
  const stillRead = new Set(now.readings.map(({ node }) => textOf(after, node)));
  const lost = new Set(old.readings.map(({ node }) => textOf(before, node)).filter((text) => !stillRead.has(text)));
  const copies = unreadCopies(before, old, lost);
  const { outline } = after;
  const isLikeRead = readMarkupTest(outline, now);
  const isItem = (id: number) => isLikeRead(id) && !now.readings.some(({ node }) => outline.contains(node, id));
  const item = [...unreadCopies(after, now, lost)].flatMap(([text, ids]) => (copies.has(text) ? [] : ids)).find(isItem);
  if (item === undefined || !hasNewTemplate(pair)) return undefined;
  return { kind: 'count', message: `it no longer reads ${quoted(outline.text(item))}, which the page still has` };
}

/**
 * A finding if a field that is read beside its record, as `+ p` is, has moved before it. Each record then gets the value of
 * the next one: the first value is not read, and the last record has none.
 */
export function findMispairedValues(pair: PagePair, old: Part, now: Part): Finding | undefined {
  if (!readsFirstNodes(old, now) || !old.parent || now.readings.length === 0) return undefined;
  const [first] = now.readings;
  const outline = outlineOf(pair.after.tree);
  const fillsLast = ({ readings, scopes }: Part) => readings.at(-1)?.scope === scopes.length - 1;
  if (outline.contains(now.scopes[first.scope], first.node) || fillsLast(now) || !fillsLast(old)) return undefined;
  const element = outline.elementOf(first.node);
  const [holder, look] = [outline.around([now.scopes[0], element]), lookOf(outline, element)];
  const isUnread = (id: number) => id > holder && id < now.scopes[0] && lookOf(outline, id) === look;
  if (!outline.samePath(element).some(isUnread)) return undefined;
  return { kind: 'moved', message: `it gives ${quoted(first.raw)} to the record before its own` };
}

function textOf(page: IndexedPage, node: number): string {
  return page.pieceAt(node)?.text ?? '';
}

function readsFirstNodes(old: Part, now: Part): boolean {
  return !old.all && !old.holdsRecords && ![...old.scopes, ...now.scopes].includes(NONE);
}

/** Gives for an element the reading of its record that stands before it and is an unlike namesake, if any. */
function readInsteadOf(outline: Outline, part: Part): (element: number) => Reading | undefined {
  const firsts = new Map(part.readings.map((reading) => [part.scopes[reading.scope], reading]));
  return (element) => {
    const first = firsts.get(scopeOf({ records: part.parent && part.scopes }, element));
    return first && first.node < element && areUnlikeNamesakes(outline, first.node, element) ? first : undefined;
  };
}

/** Whether two nodes have one tag and the same classes, within different elements. */
function areUnlikeNamesakes(outline: Outline, one: number, other: number): boolean {
  return (
    outline.name(outline.elementOf(one)) === outline.name(other) &&
    String(outline.classes(one)) === String(outline.classes(other)) &&
    lookOf(outline, one) !== lookOf(outline, other)
  );
}

/** For each of these texts, the elements in a part's scopes that have it and are not read. */
function unreadCopies(page: IndexedPage, part: Part, texts: Set<string>): Map<string, number[]> {
  const read = new Set(part.readings.map(({ node }) => page.pieceAt(node)));
  const found = new Map<string, number[]>();
  for (const piece of page.pieces) {
    const { text, elements } = piece;
    if (text.length < VALUES.shortestTelling || !texts.has(text) || read.has(piece)) continue;
    const scope = scopeOf({ records: part.parent && part.scopes }, elements[0]);
    if (scope === NONE || !page.outline.contains(scope, elements[0])) continue;
    found.get(text)?.push(...elements) ?? found.set(text, [...elements]);
  }
  return found;
}
