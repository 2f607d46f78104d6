// A search tries thousands of selectors, of which most are another one with a condition added. So it sifts that
// one's matches, and neither compiles the whole selector nor walks the page.
import { lastAtOrBelow } from '../../base/binary-search.ts';
import { compileQuery, isXPath } from '../../query/index.ts';
import { attributeKey, findAttribute } from '../../tree/attributes.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { CachedFilter } from './cached-filter.ts';
import type { Outline } from './outline.ts';
import type { Candidate, Condition } from './steps.ts';

type Matches = readonly number[];

/** Any other CSS matches in a scope what it matches there from the root. */
const STARTS_AT_SCOPE = /^[>+~]|:scope/;
/** Bounds what is kept for a page that is held for long. */
const MOST_KEPT_NODES = 2_000_000;
const NODES_PER_SELECTOR = 50;

const matchers = new WeakMap<Outline, Matcher>();

export function matcherOf(outline: Outline): Matcher {
  if (!matchers.has(outline) || matchers.get(outline)?.isFull) matchers.set(outline, new Matcher(outline));
  return matchers.get(outline) as Matcher;
}

class Matcher {
  private readonly outline: Outline;
  private readonly known = new Map<string, Matches>();
  private readonly filters = new Map<string, CachedFilter>();
  private readonly attributes = new Map<Matches, { name: string; matches: Matches }>();
  private keptNodes = 0;

  constructor(outline: Outline) {
    this.outline = outline;
  }

  get isFull(): boolean {
    return this.keptNodes + this.known.size * NODES_PER_SELECTOR > MOST_KEPT_NODES;
  }

  /** The matches from the root. A condition that drops nothing gives the very array that it was put to. */
  onPage(candidate: Candidate): Matches {
    let matches = this.known.get(candidate.text);
    if (matches === undefined) {
      matches = this.find(candidate);
      this.known.set(candidate.text, matches);
    }
    return matches;
  }

  /** Gives a function that lists a candidate's first `most` matches in a scope. */
  inScopes(candidate: Candidate, most = Number.POSITIVE_INFINITY): (scope: number) => Matches {
    const { tree } = this.outline;
    const matches = dependsOnScope(candidate) ? undefined : this.onPage(candidate);
    return (scope) => {
      if (scope === ROOT && most === Number.POSITIVE_INFINITY) return this.onPage(candidate);
      if (matches === undefined || (scope !== ROOT && tree.kind(scope) !== Kind.Element))
        return compileQuery(candidate.text).select(tree, scope).slice(0, most);
      const start = lastAtOrBelow(matches, tree.contentStart(scope) - 1) + 1;
      return matches.slice(start, Math.min(start + most, lastAtOrBelow(matches, tree.end(scope) - 1) + 1));
    };
  }

  private find({ text, basis }: Candidate): Matches {
    const { tree } = this.outline;
    if (basis === undefined) return this.kept(compileQuery(text).select(tree, ROOT));
    const wider = this.onPage(basis.wider);
    return 'test' in basis ? this.sifted(wider, basis) : this.attributesOf(wider, basis.attribute);
  }

  private attributesOf(elements: Matches, name: string): Matches {
    const known = this.attributes.get(elements);
    if (known?.name === name) return known.matches;
    const found = elements.map((id) => findAttribute(this.outline.tree, id, attributeKey(name)));
    const matches = this.kept(found.filter((id) => id !== NONE));
    this.attributes.set(elements, { name, matches });
    return matches;
  }

  private sifted(wider: Matches, { test, levels, orAbove }: Condition): Matches {
    if (!this.filters.has(test)) this.filters.set(test, new CachedFilter(this.outline, test));
    const filter = this.filters.get(test) as CachedFilter;
    const size = filter.size;
    const passed = filter.sift(wider, levels, orAbove);
    this.keptNodes += filter.size - size;
    return passed;
  }

  private kept(matches: Matches): Matches {
    this.keptNodes += matches.length;
    return matches;
  }
}

/** Whether a candidate's matches in a scope are other than those from the root that lie there. */
export function dependsOnScope({ text }: Candidate): boolean {
  return isXPath(text) || STARTS_AT_SCOPE.test(text);
}
