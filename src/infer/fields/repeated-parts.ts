// Some records have one tag, and others several. Such parts are one field with all their values.
import { leadingLabel } from '../selectors/labels.ts';
import type { Outline } from '../selectors/outline.ts';
import { keyOf, peersOf } from '../selectors/peers.ts';
import { looksLikeDate } from './names.ts';
import { isProse, kindOfPart, type Model } from './parts.ts';

/** Bare siblings of one tag are different fields, unless their number varies this much from record to record. */
const FEWEST_DIFFERENT_COUNTS = 3;

/** The parts of some record that are like this one, if it has several. */
export function repeatedParts(outline: Outline, part: number, models: readonly Model[]): number[] | undefined {
  const name = outline.name(part);
  const peers = new Set(name === 'dd' ? outline.samePath(part) : peersOf(outline, part));
  const kind = kindOfPart(outline, part);
  const groups = models.map(({ parts }) => parts.filter((id) => peers.has(id) && kindOfPart(outline, id) === kind));
  const isNamed = (outline.classes(part).length > 0 || /^(?:a|li|dd)$/.test(name)) && !isProse(outline, part);
  const varies =
    /^(?:span|div|p)$/.test(name) &&
    groups.every((group) => new Set(group.map((id) => outline.tree.parent(id))).size <= 1) &&
    new Set(groups.map(({ length }) => length).filter(Boolean)).size >= FEWEST_DIFFERENT_COUNTS;
  const several = isNamed || varies ? groups.find((group) => group.length > 1) : undefined;
  // "Replies: 6" and "Views: 88" are two fields.
  const labelOf = (id: number) => keyOf(outline, id) ?? leadingLabel(outline, id);
  const isLabelled = (id: number) =>
    labelOf(id) !== undefined &&
    labelOf(id) !== labelOf(several?.[0] as number) &&
    groups.filter((group) => group.some((other) => labelOf(other) === labelOf(id))).length > 1;
  // So are an author and a date.
  const isMixed = new Set(several?.map((id) => looksLikeDate(outline.text(id)))).size > 1;
  return isMixed || several?.some(isLabelled) ? undefined : several;
}
