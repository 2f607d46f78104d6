import { ROOT } from '../tree/layout.ts';
import type { PageReader } from './page.ts';
import type { Fields, Hit, Lookup, Rule } from './plan.ts';
import { isSharedNode, oncePerHit, oncePerPage, takingOnce } from './shared-work.ts';
import type { Take } from './take.ts';

type Search<Result> = (scope: Hit, page: PageReader, earlier: Fields) => Result;
export type First = Search<Hit | undefined>;

export function firstOf(rule: Rule): First {
  return rule.first?.bind(rule) ?? ((scope, page, earlier) => rule.find(scope, page, earlier)[0]);
}

/** Runs `inner` on each hit of `outer`. With `take`, it is given a node's text instead of the node. */
export function chain(outer: Rule, inner: Rule, take: Take | undefined): Rule {
  const takeShared = take && takingOnce(take);
  const scopeOf = (hit: Hit, page: PageReader): Hit =>
    take && takeShared && typeof hit === 'number'
      ? { value: (isSharedNode(hit, page.scope, page) ? takeShared : take)(page.tree, hit, page.document), node: hit }
      : hit;
  /** Gives the function to search a hit of `outer` with. */
  const searcher = <Result extends Hit[] | Hit | undefined>(search: Search<Result>) => {
    const anew = (hit: Hit, page: PageReader, earlier: Fields) => search(scopeOf(hit, page), page, earlier);
    const once = inner.readsFields ? anew : oncePerHit(anew);
    return (hit: Hit, scope: Hit, page: PageReader) => (isSharedNode(hit, scope, page) ? once : anew);
  };
  const [findInner, firstInner] = [searcher(inner.find.bind(inner)), searcher(firstOf(inner))];
  const prefetchOuter: Rule['prefetch'] = (lookups, page) => outer.prefetch?.(lookups, page, true);
  const prefetchInner: Rule['prefetch'] = (lookups, page, wantsAll) => {
    const found: Lookup[] = [];
    for (const { scope, earlier } of lookups) {
      const hits = outer.find(scope, page, earlier);
      // A value that records share is better given to the script once.
      if (hits.length > 0 && (isSharedNode(hits[0], scope, page) || (outer.isPageWide && scope !== ROOT))) return;
      for (const hit of wantsAll ? hits : hits.slice(0, 1)) found.push({ scope: scopeOf(hit, page), earlier });
    }
    if (found.length > 1) inner.prefetch?.(found, page, wantsAll);
  };
  const rule: Rule = {
    ...needsOf([outer, inner]),
    yieldsNodes: inner.yieldsNodes,
    prefetch: outer.needsSandbox ? outer.prefetch && prefetchOuter : inner.prefetch && prefetchInner,
    headReach: inner.isLocal ? outer.headReach : undefined,
    find: (scope, page, earlier) =>
      outer.find(scope, page, earlier).flatMap((hit) => findInner(hit, scope, page)(hit, page, earlier)),
    first(scope, page, earlier) {
      for (const hit of outer.find(scope, page, earlier)) {
        const found = firstInner(hit, scope, page)(hit, page, earlier);
        if (found !== undefined) return found;
      }
      return undefined;
    },
  };
  return outer.isPageWide && !inner.readsFields ? pageWide(rule) : rule;
}

/** A rule that finds the same from every scope, made to search each page once. */
function pageWide(rule: Rule): Rule {
  const reusing = <Result extends Hit[] | Hit | undefined>(search: Search<Result>): Search<Result> => {
    const once = oncePerPage(search);
    // The second record is where `warningOfOutside` looks.
    return (scope, page, earlier) => (scope === ROOT || page.record === 1 ? search : once)(scope, page, earlier);
  };
  return { ...rule, isPageWide: true, find: reusing(rule.find.bind(rule)), first: reusing(firstOf(rule)) };
}

/** What a rule needs that is made of these. */
export function needsOf(
  rules: Rule[],
): Pick<Rule, 'needsTree' | 'needsSandbox' | 'prefersSandbox' | 'readsFields' | 'dependsOnOrder'> {
  return {
    needsTree: rules.some((rule) => rule.needsTree),
    needsSandbox: rules.some((rule) => rule.needsSandbox),
    dependsOnOrder: rules.some((rule) => rule.dependsOnOrder),
    prefersSandbox: rules.some((rule) => rule.prefersSandbox),
    readsFields: rules.some((rule) => rule.readsFields),
  };
}
