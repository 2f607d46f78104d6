// Where no element is recognised, the old values may have turned up in another form: an attribute, part of a text.
import { LONGEST_RUN } from '../../../base/limits.ts';
import { sample } from '../../../base/sample.ts';
import { listShowing } from '../../../infer/lists/by-values.ts';
import { type Outline, outlineOf } from '../../../infer/selectors/outline.ts';
import { type Scope, scopeOf } from '../../../infer/selectors/scopes.ts';
import { searchSelector } from '../../../infer/selectors/search.ts';
import { attributeName } from '../../../tree/attributes.ts';
import { Kind, NONE } from '../../../tree/layout.ts';
import { type Place, placesOf } from '../../learn/places.ts';
import { isShown, nodesRead, type Part, reshapesText } from '../../parts.ts';
import { Candidates } from '../match/candidates.ts';
import type { PagePair } from '../match/page-pair.ts';
import { REQUIRED, SCORES, VALUES } from '../weights.ts';

const MOST_VALUES = 4;
const MOST_PLACES = 3;
/** In a longer text, the value is only mentioned. */
const LONGEST_CONTEXT = 30;

/** A part that read no node, such as JSON-LD or an XPath string, as if it had read the elements that show its values. */
export function withShownNodes({ before }: PagePair, old: Part): Part {
  const outline = outlineOf(before.tree);
  if (old.all || old.readings.some(({ node }) => isShown(outline, node))) return old;
  const readings = sample(old.readings, 30).flatMap((reading) => {
    const scope = old.scopes[reading.scope];
    const nodes = (isTelling(reading.raw) && scope !== NONE ? placesOf(before, reading.raw) : [])
      .filter(({ node, cost }) => cost === 0 && outline.contains(scope, node))
      .map(({ node }) => node);
    // Of several copies, nothing tells which was meant.
    const isOne = nodes.length > 0 && nodes.every((node) => outline.contains(node, nodes[0]));
    return isOne ? { ...reading, node: nodes[0] } : [];
  });
  return readings.length > 0 ? { ...old, readings } : old;
}

function isTelling(value: unknown): value is string {
  return typeof value === 'string' && value.length >= VALUES.shortestTelling;
}

/** Records that are built anew are known by the values of their fields. */
export function relocateRecords({ after }: PagePair, fields: Part[], others: readonly Scope[]) {
  const columns = fields.map(({ readings }) => readings.map(({ raw }) => raw).filter(isTelling));
  const list = listShowing(outlineOf(after.tree), columns, others);
  return list && { selector: list.text, nodes: list.records, score: list.share, lead: list.share };
}

/** Finds most of the old values in a place that the old page did not have them in. */
export function relocateByValue(pair: PagePair, old: Part, now: Part) {
  if (old.holdsRecords || reshapesText(old, outlineOf(pair.before.tree)) || now.scopes.includes(NONE)) return undefined;
  const outline = outlineOf(pair.after.tree);
  const records = now.parent && now.scopes;
  const values = new Set(old.readings.map(({ raw }) => raw));
  const candidates = new Candidates(pair.comparison, old);
  for (const value of sample([...values].filter(isTelling), MOST_VALUES)) {
    for (const { node, keys } of newPlaces(pair, old, candidates, value)) {
      const scope = scopeOf({ records, outline }, node);
      if (scope === NONE || !outline.contains(scope, node)) continue;
      const match = old.all ? 'like' : 'first';
      const extraCost = (selector: string) => (selector.includes(value) ? Number.POSITIVE_INFINITY : 0);
      const found = searchSelector({ outline, include: [node], match, records, name: old.keys.at(-1), extraCost });
      if (found === undefined) continue;
      const nodes = nodesRead(outline.tree, found.text, now.scopes, old.all);
      const regex = keys.regex as string | undefined;
      const pattern = new RegExp(regex ?? '(.*)', 'su');
      const read = new Set(nodes.map((id) => pattern.exec(outline.text(id).slice(0, LONGEST_RUN))?.[1]));
      const kept = [...read].filter((text) => values.has(text)).length;
      const score = kept / Math.max(values.size, old.all ? nodes.length : read.size);
      // Nothing here tells a new item of a list from a neighbour.
      if (score > 0.5 && (!old.all || kept === nodes.length))
        return { selector: found.text, regex, nodes, score, lead: score };
    }
  }
  return undefined;
}

/** Likeliest first; none if the value is all over the page. */
function newPlaces({ before, after, comparison }: PagePair, old: Part, candidates: Candidates, value: string): Place[] {
  const [was, is] = [outlineOf(before.tree), outlineOf(after.tree)];
  const formOf = (outline: Outline, node: number) =>
    `${outline.tree.kind(node) === Kind.Attribute ? attributeName(outline.tree, node) : ''} ${outline.text(node)}`;
  // A link's `title` that repeated its text is no new place for that text.
  const overlaps = (one: number, other: number) =>
    was.contains(one, other) || (was.contains(other, one) && was.tree.kind(one) !== Kind.Attribute);
  const isOwn = (node: number) => old.readings.some((own) => own.node !== NONE && overlaps(node, own.node));
  const copies = new Set(placesOf(before, value).flatMap(({ node }) => (isOwn(node) ? [] : formOf(was, node))));
  const isNew = ({ node, keys }: Place) => {
    const piece = comparison.after.pieceAt(node);
    if (piece === undefined || keys.as || keys.take || copies.has(formOf(is, node))) return false;
    if (is.text(node).length > value.length + LONGEST_CONTEXT || piece.use !== 'data') return false;
    // A single value that the old page repeated, such as its title, is repeated on the new one too.
    const isUnique = copies.size === 0 || old.readings.length >= VALUES.shortestColumn;
    if (is.tree.kind(node) === Kind.Attribute || is.name(node) === 'meta') return isUnique && keys.regex === undefined;
    const { own, rival } = candidates.scoresOf(piece);
    if (old.readings.length >= VALUES.shortestColumn) return rival < Math.max(own, SCORES.recognised / 2);
    return own > Math.max(rival, REQUIRED.sameValues.score);
  };
  const places = placesOf(after, value).filter(isNew);
  const count = new Set(places.map(({ node }) => comparison.after.pieceAt(node))).size;
  if (count > MOST_PLACES && !old.parent) return [];
  return places.sort((one, other) => one.cost - other.cost).slice(0, MOST_PLACES);
}
