// Tells a broken layout from changed data.
import { isDeepStrictEqual } from 'node:util';
import { quoted } from '../../recipe/problems.ts';
import { NONE } from '../../tree/layout.ts';
import { type Outline, outlineOf } from '../outline.ts';
import { counterpart, filledScopes, type Part } from '../parts.ts';
import type { PagePair } from '../repair/page-pair.ts';
import { relocate } from '../repair/relocate.ts';
import { Suitors } from '../repair/suitors.ts';
import { sample } from '../sample.ts';
import { columnHeader, labelOf } from '../selectors/labels.ts';
import { lastingClasses } from '../selectors/peers.ts';

export interface Break {
  /** `each`, or a field such as `price` or `offers.seller`. */
  field: string;
  kind: 'count' | 'fill' | 'type' | 'moved';
  message: string;
}

/** A field that this share of the records had is expected to stay. */
const USUAL_FILL = 0.5;
/** Such a field has broken if it loses a great share of its values, or a slight one while its markup changes. */
const GREAT_LOSS = 0.5;
const SLIGHT_LOSS = 0.1;
/** A list that shrinks to this share has collapsed, whatever the reason. */
const COLLAPSE = 0.2;
const NUMBER = /^\D{0,4}\d[\d.,\s]*\D{0,4}$/;
const ADDRESS = /^(?:https?:\/|\.{0,2})\/\S*$/;

/** The fields within broken records are not looked at. */
export function findBreaks(pair: PagePair, before: readonly Part[], after: readonly Part[]): Break[] {
  const breaks: Break[] = [];
  const broken = new Set<Part | undefined>();
  for (const old of before) {
    const found = broken.has(old.parent) ? undefined : breakOf(pair, old, counterpart(old, after));
    if (found) breaks.push(found);
    if (found || broken.has(old.parent)) broken.add(old);
  }
  return breaks;
}

export function breakOf(pair: PagePair, old: Part, now: Part): Break | undefined {
  if (old.readings.length === 0 || now.scopes.length === 0) return undefined;
  const found = collapse(old, now) ?? changeOfType(old, now) ?? move(pair, old, now);
  return found && { field: old.name, ...found };
}

type Finding = Omit<Break, 'field'> | undefined;

function filled(part: Part): number {
  return filledScopes(part).size;
}

function collapse(old: Part, now: Part): Finding {
  const [was, is] = [old.readings.length, now.readings.length];
  if (old.parent === undefined && old.all) {
    const what = old.holdsRecords ? 'records' : 'values';
    const hasCollapsed = is === 0 || (old.holdsRecords && is <= was * COLLAPSE);
    return hasCollapsed ? { kind: 'count', message: `${is} ${what}, where there were ${was}` } : undefined;
  }
  return lossOfFill(old, now, GREAT_LOSS);
}

function lossOfFill(old: Part, now: Part, share: number): Finding {
  const [rateWas, rateIs] = [filled(old) / old.scopes.length, filled(now) / now.scopes.length];
  if (rateWas < USUAL_FILL || rateIs >= rateWas * (1 - share)) return undefined;
  if (old.parent === undefined) return { kind: 'fill', message: `empty, where it was ${quoted(old.readings[0].raw)}` };
  const message = `filled in ${filled(now)} of ${now.scopes.length} records, where it was in ${filled(old)} of ${old.scopes.length}`;
  return { kind: 'fill', message };
}

function changeOfType(old: Part, now: Part): Finding {
  const share = ({ readings }: Part, test: (text: string, value: unknown) => boolean) =>
    readings.filter(({ raw, value }) => test(String(raw), value)).length / readings.length;
  const isReadable = (_: string, value: unknown): boolean => value !== null;
  const types: [string, typeof isReadable, typeof isReadable][] = [
    ['readable as its type', isReadable, isReadable],
    ['a number', (text) => NUMBER.test(text), (text) => /\d/.test(text) && text.length < 40],
    ['an address', (text) => ADDRESS.test(text), (text) => !/\s/.test(text)],
  ];
  for (const [name, was, is] of types) {
    if (share(old, was) < 0.9 || !(share(now, is) < 0.5)) continue;
    const odd = now.readings.find(({ raw, value }) => !is(String(raw), value));
    return { kind: 'type', message: `${quoted(odd?.raw)} is not ${name}, as ${quoted(old.readings[0].raw)} was` };
  }
  return undefined;
}

/** A selector may go on matching, but something else, or only some of what it should. */
function move(pair: PagePair, old: Part, now: Part): Finding {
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

  const emptyIn = (outline: Outline, part: Part) =>
    part.readings.filter(({ node }) => outline.length(node) === 0).length;
  const [wereEmpty, areEmpty] = [emptyIn(before, old), emptyIn(after, now)];
  if (!isSettled && old.holdsRecords && areEmpty > wereEmpty && areEmpty < now.readings.length)
    return {
      kind: 'count',
      message: `${areEmpty} of its ${now.readings.length} records are empty, where ${wereEmpty} were`,
    };

  const found = relocate(pair, old, now);
  const example = now.readings.length > 0 && !now.holdsRecords ? `, such as ${quoted(now.readings[0].raw)}` : '';
  const moved: Finding = { kind: 'moved', message: `it now reads other elements${example}` };
  const readNodes = new Set(now.readings.map(({ node }) => node));
  const unread = (found.nodes ?? []).filter((node) => !readNodes.has(node) && after.text(node) !== '');
  // What the template had before as well was left out on purpose.
  const missesNew = () =>
    !isSettled ||
    sample(unread, 3).some((node) => !hasLook(before, lookOf(after, node), after.name(after.elementOf(node))));
  const partial: Finding = {
    kind: 'count',
    message: `it finds ${readNodes.size} of the ${found.nodes?.length} that the page has`,
  };
  if ('doubt' in found) {
    // The edges of a list are less certain than a field's place in its record.
    const tolerated = old.all || isSettled ? readNodes.size / 3 : 0;
    if (unread.length > tolerated && missesNew()) return partial;
    if (isSettled) return undefined;
    return readsOthers(pair, old, now) ? moved : lossOfFill(old, now, SLIGHT_LOSS);
  }
  const [read, meant] = [[...readNodes], found.nodes].map((nodes) =>
    nodes.map((node) => after.text(node)).filter(Boolean),
  );
  if (isDeepStrictEqual(read, meant)) return undefined;
  const meantSet = new Set(meant);
  if (read.length < meant.length && read.every((text) => meantSet.has(text))) return missesNew() ? partial : undefined;
  // A list whose items all stand where the old ones did has only lost some.
  if (isSettled && old.all) return undefined;
  return readsOthers(pair, old, now) || (!isSettled && read.length >= meant.length) ? moved : undefined;
}

function hasLook(outline: Outline, look: string, tag: string): boolean {
  return outline.groups.some(
    (group) => outline.name(group[0]) === tag && group.some((id) => lookOf(outline, id) === look),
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
