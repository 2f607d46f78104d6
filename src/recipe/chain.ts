import type { PageReader } from './page.ts';
import type { Fields, Hit, Rule } from './plan.ts';
import type { Take } from './take.ts';

export type First = (scope: Hit, page: PageReader, earlier: Fields) => Hit | undefined;

export function firstOf(rule: Rule): First {
  return rule.first?.bind(rule) ?? ((scope, page, earlier) => rule.find(scope, page, earlier)[0]);
}

/** Runs `inner` on each hit of `outer`. With `take`, it is given a node's text instead of the node. */
export function chain(outer: Rule, inner: Rule, take: Take | undefined): Rule {
  const firstInner = firstOf(inner);
  const scopeOf = (hit: Hit, page: PageReader): Hit =>
    take && typeof hit === 'number' ? { value: take(page.tree, hit), node: hit } : hit;
  return {
    ...needsOf([outer, inner]),
    yieldsNodes: inner.yieldsNodes,
    headReach: inner.isLocal ? outer.headReach : undefined,
    find: (scope, page, earlier) =>
      outer.find(scope, page, earlier).flatMap((hit) => inner.find(scopeOf(hit, page), page, earlier)),
    first(scope, page, earlier) {
      for (const hit of outer.find(scope, page, earlier)) {
        const found = firstInner(scopeOf(hit, page), page, earlier);
        if (found !== undefined) return found;
      }
      return undefined;
    },
  };
}

/** What a rule needs that is made of these. */
export function needsOf(rules: Rule[]): Pick<Rule, 'needsTree' | 'needsSandbox' | 'readsFields'> {
  return {
    needsTree: rules.some((rule) => rule.needsTree),
    needsSandbox: rules.some((rule) => rule.needsSandbox),
    readsFields: rules.some((rule) => rule.readsFields),
  };
}
