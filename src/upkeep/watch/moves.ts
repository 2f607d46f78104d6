// A selector may go on matching, but something else, or only some of what it should.

import { isDeepStrictEqual } from 'node:util';
import { sample, shareOf } from '../../base/sample.ts';
import { wordsOf } from '../../infer/selectors/names.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { markupOf } from '../../infer/selectors/peers.ts';
import { quoted } from '../../recipe/problems.ts';
import { NONE } from '../../tree/layout.ts';
import type { Part, Reading } from '../parts.ts';
import { relocate } from '../relocate/index.ts';
import { Candidates } from '../relocate/match/candidates.ts';
import type { PagePair } from '../relocate/match/page-pair.ts';
import { LEADS, VALUES } from '../relocate/weights.ts';
import { emptyRecords } from './empty-records.ts';
import { type Finding, lossOfFill } from './finding.ts';
import { findLapsedExclusion } from './lapsed-exclusion.ts';
import { hasLook, labelTextOf, lookOf, readMarkupTest, settingOf, statelessLookOf } from './looks.ts';
import { hasNewTemplate } from './new-template.ts';
import { findIntrudingMatch, findMispairedValues, findMissedItems, findWrongFirstMatch } from './wrong-matches.ts';

/** A field has broken if it loses this share of its values while its markup changes. */
const SLIGHT_LOSS = 0.1;
/** How many times more words a reworded value may have. */
const MOST_GROWTH = 4;

export function move(pair: PagePair, old: Part, now: Part): Finding | undefined {
  const [before, after] = [outlineOf(pair.before.tree), outlineOf(pair.after.tree)];
  if ([...old.readings, ...now.readings].some(({ node }) => node === NONE)) return undefined;
  const readsRecord = ({ readings, scopes }: Part) => readings.every(({ node, scope }) => node === scopes[scope]);
  if (readsRecord(old) && readsRecord(now) && now.readings.length > 0) return undefined;
  const contents = (outline: Outline, part: Part) =>
    part.readings.map(({ node, raw }) => (part.holdsRecords ? outline.length(node) : raw));
  if (isDeepStrictEqual(contents(before, old), contents(after, now))) return undefined;
  const mispaired = findMispairedValues(pair, old, now);
  if (mispaired) return mispaired;
  if (isReworded(before, old, after, now)) return undefined;
  // Where only some items of a list follow a label, that is an item which ends with a colon.
  const isLabelled = !old.all || old.readings.every(({ node }) => labelTextOf(before, node) !== '');
  const placeOf = (outline: Outline, node: number, look: string) =>
    `${look} ${settingOf(outline, node, old.all, isLabelled)}`;
  const places = new Set(old.readings.map(({ node }) => placeOf(before, node, lookOf(before, node))));
  const settled = now.readings.filter(({ node }) =>
    places.has(placeOf(after, node, statelessLookOf(pair, node, old.all))),
  ).length;
  const isSettled = settled === now.readings.length;
  const empty = emptyRecords(pair, old, now, settled > now.readings.length / 2);
  if (empty) return empty;
  if (isSettled)
    return now.readings.length >= old.readings.length ? undefined : compareWithRelocation(pair, old, now, true);
  return (
    compareWithRelocation(pair, old, now, false) ??
    findWrongFirstMatch(pair, old, now) ??
    findIntrudingMatch(pair, old, now) ??
    findMissedItems(pair, old, now) ??
    findLapsedExclusion(pair, old, now)
  );
}

/** Compares what is read with what a repair would read. `isSettled`: all that is read stands where old values did. */
function compareWithRelocation(pair: PagePair, old: Part, now: Part, isSettled: boolean): Finding | undefined {
  const [before, after] = [outlineOf(pair.before.tree), outlineOf(pair.after.tree)];
  const found = relocate(pair, old, now);
  const example = now.readings.length > 0 && !now.holdsRecords ? `, such as ${quoted(now.readings[0].raw)}` : '';
  const moved: Finding = { kind: 'moved', message: `it now reads other elements${example}` };
  const readNodes = new Set(now.readings.map(({ node }) => node));
  const unread = (found.nodes ?? []).filter((node) => !readNodes.has(node) && after.text(node) !== '');
  const oldTexts = new Set(old.readings.map(({ node }) => before.text(node)));
  const isMissed = (node: number) =>
    (old.all && oldTexts.has(after.text(node)) && hasNewTemplate(pair)) || !wasLeftOut(before, old, after, node);
  const missesNew = () => !isSettled || sample(unread, 3).some(isMissed);
  const count = new Set(found.nodes).size;
  const partial: Finding =
    readNodes.size < count
      ? { kind: 'count', message: `it finds ${readNodes.size} of the ${count} that the page has` }
      : moved;
  // The edges of a list are less certain than a field's place in its record.
  const missesMany = () => unread.length > (old.all || isSettled ? readNodes.size / 3 : 0) && missesNew();
  if ('doubt' in found) {
    if (missesMany() || hasLostKnownItems(pair, old, unread)) return partial;
    if (isSettled) return undefined;
    if (hasLostItems(pair, old, now, unread)) return partial;
    return readsOthers(pair, old, now) ? moved : lossOfFill(old, now, SLIGHT_LOSS);
  }
  const [read, meant] = [withoutLoneValues(pair, now, found.nodes), [...new Set(found.nodes)]].map((nodes) =>
    nodes.map((node) => after.text(node)).filter(Boolean),
  );
  if (isDeepStrictEqual(read, meant)) return undefined;
  const meantSet = new Set(meant);
  if (read.length < meant.length && read.every((text) => meantSet.has(text))) return missesNew() ? partial : undefined;
  // A list whose items all stand where the old ones did has only lost some, unless those are still there.
  if (isSettled && old.all) return missesMany() ? partial : undefined;
  return !isSettled || readsOthers(pair, old, now) ? moved : undefined;
}

/** Whether a list has shrunk in a redesign that leaves elements unread which are just like its items. */
function hasLostItems(pair: PagePair, old: Part, now: Part, unread: number[]): boolean {
  if (now.readings.length >= old.readings.length) return false;
  return unread.some(readMarkupTest(outlineOf(pair.after.tree), now)) && hasNewTemplate(pair);
}

/** Whether a redesign leaves elements unread that are plainly old items. */
function hasLostKnownItems(pair: PagePair, old: Part, unread: number[]): boolean {
  if (!old.all || unread.length === 0 || !hasNewTemplate(pair)) return false;
  const candidates = new Candidates(pair.comparison, old);
  return pair.comparison.after.piecesAt(sample(unread, 20)).some((piece) => candidates.scoresOf(piece).isRecognised);
}

/** What is read, less the only values of their records that look like those `found`: a repair may take them for records. */
function withoutLoneValues({ comparison: { after } }: PagePair, now: Part, found: number[]): number[] {
  const { outline } = after;
  const known = new Set(found);
  const markup = new Set(sample(found, 20).map((node) => markupOf(outline, outline.elementOf(node))));
  const isLone = ({ node, scope }: Reading) =>
    now.parent !== undefined &&
    after.pieceAt(node) === after.pieceAt(now.scopes[scope]) &&
    markup.has(markupOf(outline, outline.elementOf(node)));
  return [...new Set(now.readings.filter((one) => known.has(one.node) || !isLone(one)).map(({ node }) => node))];
}

/** Whether the old page had an element that looks like this one and was not read, and so was left out on purpose. */
function wasLeftOut(before: Outline, old: Part, after: Outline, node: number): boolean {
  const [look, tag] = [lookOf(after, node), after.name(after.elementOf(node))];
  const read = new Set(old.readings.map((reading) => before.elementOf(reading.node)));
  return hasLook(before, tag, look, read);
}

/** Whether a fair share of what is read now is plainly the successor of something that was not read before. */
function readsOthers({ comparison }: PagePair, old: Part, now: Part): boolean {
  const candidates = new Candidates(comparison, old);
  const claims = sample(now.readings, 20)
    .flatMap(({ node }) => comparison.after.pieceAt(node) ?? [])
    .map((piece) => candidates.scoresOf(piece));
  return (
    candidates.wanted.size > 0 &&
    claims.filter(({ own, rival }) => rival > LEADS.better * own).length > claims.length / 5
  );
}

/** A page's one value that keeps its tag and most of its words is the same value, even if its old text is elsewhere. */
function isReworded(before: Outline, old: Part, after: Outline, now: Part): boolean {
  if (old.all || old.parent || old.holdsRecords || now.readings.length === 0) return false;
  const [[was], [is]] = [old.readings, now.readings];
  if (before.name(before.elementOf(was.node)) !== after.name(after.elementOf(is.node))) return false;
  const [fewer, more] = [was, is]
    .map(({ raw }) => wordsOf(String(raw)))
    .sort((one, other) => one.length - other.length);
  const isKept = (word: string) => more.includes(word);
  const isWords = fewer.some((word) => /\p{L}{3}/u.test(word));
  return isWords && more.length <= MOST_GROWTH * fewer.length && shareOf(fewer, isKept) >= VALUES.nearlyAll;
}
