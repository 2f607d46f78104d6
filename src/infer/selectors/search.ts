// Chooses among candidate selectors by running them.

import { lastAtOrBelow } from '../../base/binary-search.ts';
import { sample } from '../../base/sample.ts';
import { cssQuery, isXPath } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { candidatesFor } from './candidates.ts';
import { filtersFor, lastFilter, markFilters, withFilter } from './filters.ts';
import { labelForms } from './label-forms.ts';
import { hasNamedUnit } from './label-paths.ts';
import { matcherOf } from './matcher.ts';
import type { Outline } from './outline.ts';
import { keyOf, peersOf } from './peers.ts';
import { type Scope, scopeOf } from './scopes.ts';
import type { Candidate } from './steps.ts';

export interface Wanted {
  outline: Outline;
  include: readonly number[];
  exclude?: readonly number[];
  /** `first`: each included node is the first match in its scope. `like`: their peers match too. `exactly`: no others. */
  match: 'first' | 'like' | 'exactly';
  /** The records of this page, in order. Without them, the scope is the page. */
  records?: readonly number[];
  /** Scopes on further pages, where the selector should work too. */
  others?: readonly Scope[];
  name?: string;
  /** Whether further pages have this text too, so that it may serve as a label. */
  isOnOtherPages?(text: string): boolean;
  /** Gives up on selectors that cost more, and so never pieces one together. */
  mostCost?: number;
  /** What else may speak against a selector. */
  extraCost?(selector: string): number;
}

// What a selector's flaws add to its cost.
const NOT_THE_ONLY_MATCH = 2;
const STRANGERS = 6;
const MISSED_PEERS = 8;
const EMPTY_ELSEWHERE = 5;
const DIFFERENT_ELSEWHERE = 7;
const NARROWING_COST = 0.5;
const CHEAPEST_FILTER = 1;
/** A template may set a value in bold on one page and not on the next. */
const FORMATTING = /^(?:b|strong|i|em|font)$/;
const MOST_OTHER_SCOPES = 24;
const MOST_UNITED = 4;
const MOST_COUNTED = 200;
const MOST_TRIMMED = 3;

/** The selector that is likeliest to last, if any does what is wanted. */
export function searchSelector(wanted: Wanted): Candidate | undefined {
  const { outline, include, match, mostCost = Number.POSITIVE_INFINITY } = wanted;
  const flawsOf = judge(wanted);
  let best: Candidate | undefined;
  const candidates = candidatesFor(
    outline,
    include[0],
    scopeOf(wanted, include[0]),
    wanted.name,
    wanted.isOnOtherPages,
  ).filter(({ cost }) => cost <= mostCost);
  const couldWin = ({ cost }: Candidate) => best === undefined || cost + NARROWING_COST + CHEAPEST_FILTER < best.cost;
  for (const group of [() => candidates, () => narrowed(candidates.filter(couldWin), wanted)]) {
    for (const candidate of group()) {
      const { text, cost } = candidate;
      if (best && cost >= best.cost) break;
      const total = cost + flawsOf(candidate, (best?.cost ?? Number.POSITIVE_INFINITY) - cost);
      if (total < (best?.cost ?? Number.POSITIVE_INFINITY)) best = { text, cost: total };
    }
  }
  if (best || wanted.mostCost !== undefined || (match === 'first' && include.length === 1)) return best;
  const isFit = (candidate: Candidate) => Number.isFinite(flawsOf(candidate));
  const trimmed = match === 'exactly' ? narrowed(tightest(candidates, wanted), wanted).find(isFit) : undefined;
  const union = trimmed ? undefined : united(wanted);
  return trimmed ?? (union && (match !== 'first' || isFit(union)) ? union : undefined);
}

/** The candidates that match all that is wanted and the least else, whatever they cost. */
function tightest(candidates: Candidate[], wanted: Wanted): Candidate[] {
  const scope = scopeOf(wanted, wanted.include[0]);
  const own = wanted.include.filter((id) => scopeOf(wanted, id) === scope);
  const covering = sample(candidates, MOST_COUNTED).flatMap((candidate) => {
    const matches = matcherOf(wanted.outline).inScopes(candidate)(scope);
    return own.every((id) => matches[lastAtOrBelow(matches, id)] === id) ? { ...candidate, count: matches.length } : [];
  });
  return covering.sort((one, other) => one.count - other.count).slice(0, MOST_TRIMMED);
}

/** Gives what a selector's flaws cost: infinity if it does not do what is wanted, or if they plainly exceed `most`. */
function judge(wanted: Wanted): (candidate: Candidate, most?: number) => number {
  const { outline, include, exclude = [], match, records = [], others = [] } = wanted;
  const scopes = [...new Set([...include, ...exclude].map((id) => scopeOf(wanted, id)))].filter((id) => id !== NONE);
  const includedIn = new Map(scopes.map((scope): [number, number[]] => [scope, []]));
  for (const id of include) includedIn.get(scopeOf(wanted, id))?.push(id);
  if (match === 'exactly') for (const nodes of includedIn.values()) nodes.sort((a, b) => a - b);
  const excluded = new Set(exclude);
  const model = outline.elementOf(include[0]);
  const peers = new Set(
    match === 'like' ? sample(include, 8).flatMap((id) => peersOf(outline, outline.elementOf(id))) : [],
  );
  for (const id of exclude) peers.delete(outline.elementOf(id));
  const otherRecords = records.filter((id) => !includedIn.has(id)).map((id) => ({ outline, id }));
  const elsewhere = [...sample(otherRecords, MOST_OTHER_SCOPES), ...sample(others, MOST_OTHER_SCOPES)];
  const modelPlace = placeOf(outline, model, scopeOf(wanted, include[0]));
  const verdicts = new Map(elsewhere.map((scope) => [scope, new Map<number, boolean>()]));
  const isElsewhere = (scope: Scope, node: number) => {
    const known = verdicts.get(scope) as Map<number, boolean>;
    if (!known.has(node)) {
      const { path, label } = placeOf(scope.outline, scope.outline.elementOf(node), scope.id);
      // In one record, a badge such as "On sale:" may stand before the title.
      const mayDiffer = (records.length > 0 && label === '') || hasNamedUnit(scope.outline, node, wanted);
      known.set(node, path !== modelPlace.path || (label !== modelPlace.label && !mayDiffer));
    }
    return known.get(node) as boolean;
  };

  return (candidate, most = Number.POSITIVE_INFINITY) => {
    const matchesIn = matcherOf(outline).inScopes(candidate, match === 'first' ? 2 : undefined);
    let flaws = 0;
    for (const [scope, nodes] of includedIn) {
      if (flaws > most) return Number.POSITIVE_INFINITY;
      const matches = matchesIn(scope);
      if (match === 'first') {
        const [first = NONE] = matches;
        if (excluded.has(first) || nodes.some((id) => id !== first)) return Number.POSITIVE_INFINITY;
        if (matches.length > 1) flaws = NOT_THE_ONLY_MATCH;
        continue;
      }
      const isTooMany = match === 'exactly' ? matches.length > nodes.length : matches.some((id) => excluded.has(id));
      if (isTooMany || nodes.some((id) => matches[lastAtOrBelow(matches, id)] !== id)) return Number.POSITIVE_INFINITY;
      if (match === 'exactly' || nodes.length === 0) continue;
      const expected = scope === ROOT ? peers.size : [...peers].filter((id) => scopeOf(wanted, id) === scope).length;
      const found = matches.filter((id) => peers.has(outline.elementOf(id))).length;
      const missed = found < expected ? MISSED_PEERS * (1.25 - found / expected) : 0;
      flaws = Math.max(flaws, missed + (found < matches.length ? STRANGERS * (1.25 - found / matches.length) : 0));
    }
    for (const scope of elsewhere) {
      if (flaws > most) return Number.POSITIVE_INFINITY;
      const matches = matcherOf(scope.outline).inScopes(candidate, 2)(scope.id);
      const isDifferent = matches.length > 0 && isElsewhere(scope, matches[0]);
      const flaw = matches.length === 0 ? EMPTY_ELSEWHERE : isDifferent ? DIFFERENT_ELSEWHERE : 0;
      flaws += (flaw + (match === 'first' && matches.length > 1 ? NOT_THE_ONLY_MATCH : 0)) / elsewhere.length;
    }
    return flaws + (wanted.extraCost?.(candidate.text) ?? 0);
  };
}

/** Is the same for elements that have the same part in their records or pages. */
function placeOf(outline: Outline, element: number, scope: number): { path: string; label: string } {
  const around = outline.ancestors(element, scope).filter((id) => !FORMATTING.test(outline.name(id)));
  const path = [element, ...around.slice(0, 4)].map((id) => outline.name(id));
  return { path: path.join(' '), label: labelForms(keyOf(outline, element) ?? '').sort()[0] };
}

/** The cheapest candidates, with a `:not()` for what they match and should not. */
function narrowed(candidates: Candidate[], wanted: Wanted): Candidate[] {
  const { outline, include, exclude = [], match } = wanted;
  if (match !== 'exactly' && exclude.length === 0) return [];
  const included = new Set(include);
  const scope = scopeOf(wanted, include[0]);
  const found: Candidate[] = [];
  const known = new Map<string, Candidate[]>();
  const keeps = (filter: Candidate) => (id: number) =>
    cssQuery(filter.text).matches(outline.tree, outline.elementOf(id));
  // Nearly every filter fails at the first node that it is asked about, which spares sifting all matches.
  const mayFit = (filter: Candidate, unwanted: readonly number[]) =>
    keeps(filter)(include[0]) && (match !== 'exactly' || !unwanted.some(keeps(filter)));
  const filtersAgainst = (unwanted: readonly number[]) => {
    const key = String(unwanted);
    if (!known.has(key)) {
      const all = [
        ...filtersFor(outline, include[0], unwanted),
        ...markFilters(outline, unwanted),
        ...lastFilter(outline, unwanted),
      ];
      known.set(
        key,
        all.filter((filter) => mayFit(filter, unwanted)),
      );
    }
    return known.get(key) as Candidate[];
  };
  for (const candidate of candidates.filter(({ text }) => !isXPath(text)).slice(0, 12)) {
    const matches = matcherOf(outline).inScopes(candidate)(scope);
    const unwanted = match === 'exactly' ? matches.filter((id) => !included.has(id)) : exclude;
    // Where only a cheap selector will do, one that matches mostly other things is not worth the filters.
    const isFarOff = wanted.mostCost !== undefined && match === 'exactly' && unwanted.length > include.length;
    if (unwanted.length === 0 || isFarOff) continue;
    const filters = filtersAgainst(unwanted);
    for (const filter of filters) found.push(withFilter(candidate, filter, NARROWING_COST));
  }
  return [...new Map(found.map((candidate) => [candidate.text, candidate])).values()].sort((a, b) => a.cost - b.cost);
}

/** For nodes of different kinds: a list of selectors, one for each kind. */
function united(wanted: Wanted): Candidate | undefined {
  const { outline, include } = wanted;
  const parts: Candidate[] = [];
  for (let rest = include; rest.length > 0; ) {
    const peers = new Set(peersOf(outline, outline.elementOf(rest[0])));
    const kind = rest.filter((id) => peers.has(outline.elementOf(id)));
    if (parts.length === MOST_UNITED || kind.length === include.length) return undefined;
    const part = searchSelector({ ...wanted, include: kind });
    if (part === undefined || (parts.length > 0 && isXPath(part.text) !== isXPath(parts[0].text))) return undefined;
    parts.push(part);
    rest = rest.filter((id) => !peers.has(outline.elementOf(id)));
  }
  const text = [...new Set(parts.map((part) => part.text))].join(isXPath(parts[0].text) ? ' | ' : ', ');
  return { text, cost: parts.reduce((sum, part) => sum + part.cost, 0) };
}
