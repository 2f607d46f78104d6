import type { PageReader } from './page.ts';
import type { Fields, Hit, Rule } from './plan.ts';
import { isSharedNode, oncePerHit, oncePerPage } from './shared-work.ts';
import type { Take } from './take.ts';

export type First = (scope: Hit, page: PageReader, earlier: Fields) => Hit | undefined;

export function firstOf(rule: Rule): First {
  return rule.first?.bind(rule) ?? ((scope, page, earlier) => rule.find(scope, page, earlier)[0]);
}

/** Runs `inner` on each hit of `outer`. With `take`, it is given a node's text instead of the node. */
export function chain(outer: Rule, inner: Rule, take: Take | undefined): Rule {
  const scopeOf = (hit: Hit, page: PageReader): Hit =>
    take && typeof hit === 'number' ? { value: take(page.tree, hit), node: hit } : hit;
  /** Gives the function to search a hit of `outer` with. */
  const searcher = <Result extends Hit[] | Hit | undefined>(
    search: (scope: Hit, page: PageReader, earlier: Fields) => Result,
  ) => {
    const anew = (hit: Hit, page: PageReader, earlier: Fields) => search(scopeOf(hit, page), page, earlier);
    const once = inner.readsFields ? anew : oncePerHit(anew);
    return (hit: Hit, scope: Hit, page: PageReader) => (isSharedNode(hit, scope, page) ? once : anew);
  };
  const [findInner, firstInner] = [searcher(inner.find.bind(inner)), searcher(firstOf(inner))];
  const rule: Rule = {
    ...needsOf([outer, inner]),
    yieldsNodes: inner.yieldsNodes,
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
  return { ...rule, isPageWide: true, find: oncePerPage(rule.find.bind(rule)), first: oncePerPage(firstOf(rule)) };
}

/** What a rule needs that is made of these. */
export function needsOf(rules: Rule[]): Pick<Rule, 'needsTree' | 'needsSandbox' | 'readsFields'> {
  return {
    needsTree: rules.some((rule) => rule.needsTree),
    needsSandbox: rules.some((rule) => rule.needsSandbox),
    readsFields: rules.some((rule) => rule.readsFields),
  };
}
