// Tells a broken layout from changed data.

import { shareOf } from '../../base/sample.ts';
import type { Document } from '../../dom/document.ts';
import { isFormerPrice } from '../../infer/former-price.ts';
import { isPlaceholder } from '../../infer/images.ts';
import { outlineOf } from '../../infer/selectors/outline.ts';
import { quoted } from '../../recipe/problems.ts';
import { NONE } from '../../tree/layout.ts';
import { counterpart, type Part, type Reading } from '../parts.ts';
import type { PagePair } from '../relocate/match/page-pair.ts';
import { type Finding, lossOfFill, shrinkage } from './finding.ts';
import { move } from './moves.ts';

export interface Break extends Finding {
  /** `each`, or a field such as `price` or `offers.seller`. */
  field: string;
}

/** A field has broken if it loses this share of its values, whatever the reason. */
const GREAT_LOSS = 0.5;
/** A list that shrinks to this share has collapsed, whatever the reason. */
const COLLAPSE = 0.2;
const NUMBER = /^[^\d/]{0,4}\d[\d.,\s]*\D{0,4}$/;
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

/** The breaks that can leave all values as they were. */
export function findChangesOfMeaning(pair: PagePair, before: readonly Part[], after: readonly Part[]): Break[] {
  return before.flatMap((old) => {
    const found = changeOfMeaning(pair, old, counterpart(old, after));
    return found ? { field: old.name, ...found } : [];
  });
}

export function breakOf(pair: PagePair, old: Part, now: Part): Break | undefined {
  if (old.readings.length === 0 || now.scopes.length === 0) return undefined;
  const found = collapse(old, now) ?? changeOfType(old, now) ?? changeOfMeaning(pair, old, now) ?? move(pair, old, now);
  return found && { field: old.name, ...found };
}

function collapse(old: Part, now: Part): Finding | undefined {
  const [was, is] = [old.readings.length, now.readings.length];
  if (old.parent === undefined && old.all) {
    const hasCollapsed = is === 0 || (old.holdsRecords && is <= was * COLLAPSE);
    return hasCollapsed ? shrinkage(was, is, old.holdsRecords ? 'record' : 'value') : undefined;
  }
  return lossOfFill(old, now, GREAT_LOSS);
}

function changeOfType(old: Part, now: Part): Finding | undefined {
  const share = ({ readings }: Part, test: (text: string, value: unknown) => boolean) =>
    shareOf(readings, ({ raw, value }) => test(String(raw), value));
  const isReadable = (_: string, value: unknown): boolean => value !== null;
  const types: [string, typeof isReadable, typeof isReadable][] = [
    ['readable as its type', isReadable, isReadable],
    ['a number', (text) => NUMBER.test(text), (text) => /\d/.test(text) && text.length < 40],
    [
      'an address',
      (text) => ADDRESS.test(text) && !isPlaceholder(text),
      (text) => !/\s/.test(text) && !isPlaceholder(text),
    ],
  ];
  for (const [name, was, is] of types) {
    if (share(old, was) < 0.9 || now.readings.length === 0 || share(now, is) >= 0.5) continue;
    const odd = now.readings.find(({ raw, value }) => !is(String(raw), value));
    return { kind: 'type', message: `${quoted(odd?.raw)} is not ${name}, as ${quoted(old.readings[0].raw)} was` };
  }
  return undefined;
}

/** A selector for the price to pay may come to match the list price. */
function changeOfMeaning({ before, after }: PagePair, old: Part, now: Part): Finding | undefined {
  if (old.holdsRecords || shareOf(old.readings, ({ raw }) => /\d/.test(String(raw))) < 0.5) return undefined;
  const former = now.readings.filter((reading) => readsFormerPrice(after, reading));
  if (former.length === 0) return undefined;
  const was = shareOf(old.readings, (reading) => readsFormerPrice(before, reading));
  if (was > 0 && (was > GREAT_LOSS || former.length < now.readings.length)) return undefined;
  return { kind: 'moved', message: `it now reads ${quoted(former[0].raw)}, which is marked as a former price` };
}

/** An element with both prices in it may give either. */
function readsFormerPrice({ tree }: Document, { node, value }: Reading): boolean {
  const digitsOf = (text: unknown) => String(text).replace(/\D/g, '');
  if (node === NONE || digitsOf(value) === '') return false;
  const outline = outlineOf(tree);
  const start = outline.offsets[node];
  const digit = outline.letters.slice(start, start + outline.length(node)).search(/\d/);
  const element = digit === -1 ? NONE : outline.elementOf(outline.textNodeAt(start + digit));
  return (
    element !== NONE && isFormerPrice(outline, element) && digitsOf(outline.text(element)).startsWith(digitsOf(value))
  );
}
