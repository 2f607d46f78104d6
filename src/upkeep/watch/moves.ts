// A selector may go on matching, but something else, or only some of what it should.
import { isDeepStrictEqual } from 'node:util';
import { quoted } from '../../recipe/problems.ts';
import { NONE } from '../../tree/layout.ts';
import { type Outline, outlineOf } from '../outline.ts';
import type { Part } from '../parts.ts';
import type { PagePair } from '../repair/page-pair.ts';
import { relocate } from '../repair/relocate.ts';
import { Suitors } from '../repair/suitors.ts';
import { sample } from '../sample.ts';
import { columnHeader, labelOf } from '../selectors/labels.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { type Finding, lossOfFill } from './finding.ts';

/** A field has broken if it loses this share of its values while its markup changes. */
const SLIGHT_LOSS = 0.1;

export function move(pair: PagePair, old: Part, now: Part): Finding | undefined {
  const [before, after] = [outlineOf(pair.before.tree), outlineOf(pair.after.tree)];
  if ([...old.readings, ...now.readings].some(({ node }) => node === NONE)) return undefined;
  const readsRecord = ({ readings, scopes }: Part) => readings.every(({ node, scope }) => node === scopes[scope]);
  if (readsRecord(old) && readsRecord(now) && now.readings.length > 0) return undefined;
  const contents = (outline: Outline, part: Part) =>
    part.readings.map(({ node, raw }) => (part.holdsRecords ? outline.length(node) : raw));
  if (isDeepStrictEqual(contents(before, old), contents(after, now))) return undefined;
  const settings = new Set(old.readings.map(({ node }) => settingOf(before, node, old.all)));
  const isSettled = now.readings.every(({ node }) => settings.has(settingOf(after, node, old.all)));
  if (isSettled && now.readings.length >= old.readings.length) return undefined;
  return (isSettled ? undefined : emptyRecords(pair, old, now)) ?? straying(pair, old, now, isSettled);
}

function emptyRecords({ before, after }: PagePair, old: Part, now: Part): Finding | undefined {
  const count = (outline: Outline, { readings }: Part) =>
    readings.filter(({ node }) => outline.length(node) === 0).length;
  const [were, are] = [count(outlineOf(before.tree), old), count(outlineOf(after.tree), now)];
  if (!old.holdsRecords || are <= were || are === now.readings.length) return undefined;
  return { kind: 'count', message: `${are} of its ${now.readings.length} records are empty, where ${were} were` };
}

/** Compares what is read with what a repair would read. `isSettled`: all that is read stands where old values did. */
function straying(pair: PagePair, old: Part, now: Part, isSettled: boolean): Finding | undefined {
  const [before, after] = [outlineOf(pair.before.tree), outlineOf(pair.after.tree)];
  const found = relocate(pair, old, now);
  const example = now.readings.length > 0 && !now.holdsRecords ? `, such as ${quoted(now.readings[0].raw)}` : '';
  const moved: Finding = { kind: 'moved', message: `it now reads other elements${example}` };
  const readNodes = new Set(now.readings.map(({ node }) => node));
  const unread = (found.nodes ?? []).filter((node) => !readNodes.has(node) && after.text(node) !== '');
  const missesNew = () => !isSettled || sample(unread, 3).some((node) => !wasLeftOut(before, old, after, node));
  const partial: Finding = {
    kind: 'count',
    message: `it finds ${readNodes.size} of the ${found.nodes?.length} that the page has`,
  };
  // The edges of a list are less certain than a field's place in its record.
  const missesMany = () => unread.length > (old.all || isSettled ? readNodes.size / 3 : 0) && missesNew();
  if ('doubt' in found) {
    if (missesMany()) return partial;
    if (isSettled) return undefined;
    return readsOthers(pair, old, now) ? moved : lossOfFill(old, now, SLIGHT_LOSS);
  }
  const [read, meant] = [[...readNodes], found.nodes].map((nodes) =>
    nodes.map((node) => after.text(node)).filter(Boolean),
  );
  if (isDeepStrictEqual(read, meant)) return undefined;
  const meantSet = new Set(meant);
  if (read.length < meant.length && read.every((text) => meantSet.has(text))) return missesNew() ? partial : undefined;
  // A list whose items all stand where the old ones did has only lost some, unless those are still there.
  if (isSettled && old.all) return missesMany() ? partial : undefined;
  return readsOthers(pair, old, now) || (!isSettled && read.length >= meant.length) ? moved : undefined;
}

/** Whether the old page had an element that looks like this one and was not read, and so was left out on purpose. */
function wasLeftOut(before: Outline, old: Part, after: Outline, node: number): boolean {
  const [look, tag] = [lookOf(after, node), after.name(after.elementOf(node))];
  const read = new Set(old.readings.map((reading) => before.elementOf(reading.node)));
  return before.groups.some(
    (group) => before.name(group[0]) === tag && group.some((id) => !read.has(id) && lookOf(before, id) === look),
  );
}

/** What surrounds a node in the template. New data alone leaves it as it is. */
function settingOf(outline: Outline, node: number, isItem: boolean): string {
  const element = outline.elementOf(node);
  const label = labelOf(outline, element);
  const before = isItem || outline.previous(element) === NONE ? '' : markupOf(outline, outline.previous(element));
  return [lookOf(outline, element), before, label?.isHeading ? '' : label?.text, columnHeader(outline, element)].join(
    ' ',
  );
}

function lookOf(outline: Outline, node: number): string {
  const element = outline.elementOf(node);
  // The classes of <html> and <body> tell of the page's data.
  return [element, ...outline.ancestors(element).slice(0, -2)].map((id) => markupOf(outline, id)).join(' ');
}

function markupOf(outline: Outline, element: number): string {
  return `${outline.name(element)}.${lastingClasses(outline, element)}`;
}

/** Whether a fair share of what is read now is plainly the successor of something that was not read before. */
function readsOthers({ comparison }: PagePair, old: Part, now: Part): boolean {
  const suitors = new Suitors(comparison, old);
  const claims = sample(now.readings, 20)
    .flatMap(({ node }) => comparison.after.pieceAt(node) ?? [])
    .map((piece) => suitors.claim(piece));
  return suitors.wanted.size > 0 && claims.filter(({ own, other }) => other > 1.25 * own).length > claims.length / 5;
}
