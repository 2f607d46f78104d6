// Whether the selectors of `follow` still lead to the pages that they led to.
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { findNextLinks } from '../../infer/lists/next-link.ts';
import { nextLinkCandidate } from '../../infer/lists/next-selector.ts';
import { cssQuery } from '../../query/index.ts';
import type { Recipe } from '../../recipe/index.ts';
import type { FollowRule } from '../../recipe/native/follow.ts';
import { PageReader } from '../../recipe/page.ts';
import { quoted } from '../../recipe/problems.ts';
import { followOf, leadsOf } from '../../run/follow.ts';
import { linkQuery, linksOn, takesEveryLink } from '../../run/links.ts';
import { kindsOf } from '../../run/page-kinds.ts';
import { AttributeKey, findAttribute } from '../../tree/attributes.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { keysOfKind, nameInKind } from '../page-kinds.ts';
import type { Part } from '../parts.ts';
import { type Doubt, type Relocation, relocate } from '../relocate/index.ts';
import type { PagePair } from '../relocate/match/page-pair.ts';
import type { Break } from './breaks.ts';
import { hasNewTemplate } from './new-template.ts';

export interface LinkBreak extends Break {
  /** The `follow` in the recipe, and its selector that broke. */
  keys: string[];
  selector: string;
  /** The links that it found on the old page. */
  links: string[];
  found: Relocation | Doubt;
}

const HREF = new AttributeKey('href');
const ALL_HREFS = 'a::attr(href)';

export function findLinkBreaks(recipe: Recipe, kind: number, pair: PagePair): LinkBreak[] {
  const lists = [
    { field: 'follow', keys: ['crawl', 'follow'], items: recipe.crawl?.follow ?? [] },
    { field: nameInKind(kind, 'follow'), keys: [...keysOfKind(kind), 'follow'], items: kindsOf(recipe)[kind].follow },
  ];
  return lists.flatMap(({ field, keys, items }) => {
    const selectors = items.filter((item) => typeof item === 'string').filter((item) => !item.startsWith('$'));
    const followed = new Set(selectors.flatMap((selector) => linksOn(pair.after, selector)));
    const rules = items.filter((item) => typeof item !== 'string').filter((item) => hasLostItsWay(pair, item, items));
    const ofRules = rules.map(({ label }): LinkBreak => {
      const next = findNextLinks(pair.after);
      const found = next.length > 0 ? asNextLink(next) : { doubt: 'no plain link takes its place' };
      const message = `${label} finds no further page, where it found one`;
      return { field, kind: 'count', message, keys, selector: label, links: [], found };
    });
    const ofSelectors = selectors.flatMap((selector): LinkBreak | [] => {
      const [links, now] = [pair.before, pair.after].map((page) => [...new Set(linksOn(page, selector))]);
      if (links.length === 0 || takesEveryLink(selector)) return [];
      const found = missedLinks(pair, selector, links, now, followed);
      if (found === undefined) return [];
      const message = `${selector} finds ${now.length > 0 ? quoted(now[0]) : 'no link'}, where it found ${quoted(links[0])}`;
      return { field, kind: now.length > 0 ? 'moved' : 'count', message, keys, selector, links, found };
    });
    return [...ofSelectors, ...ofRules];
  });
}

/** Whether a cursor, a form or a rule finds nothing on a page that is redesigned, or that links to a next page. */
function hasLostItsWay(pair: PagePair, rule: FollowRule, all: readonly (string | FollowRule)[]): boolean {
  const leadsOn = (page: Document, item: string | FollowRule) => {
    const {
      urls,
      forms = [],
      cursor,
    } = leadsOf(followOf(item), new PageReader(page, {}), (hrefs) => hrefs.map(String), { onWarning() {} });
    return urls.length + forms.length > 0 || cursor !== undefined;
  };
  const hasTakenOver = (item: string | FollowRule) => leadsOn(pair.after, item) && !leadsOn(pair.before, item);
  if (!leadsOn(pair.before, rule) || leadsOn(pair.after, rule) || all.some(hasTakenOver)) return false;
  return findNextLinks(pair.after).length > 0 || hasNewTemplate(pair);
}

/** The links that a selector should find and that are not `followed`. A list that now ends on this page has none. */
function missedLinks(pair: PagePair, selector: string, links: string[], now: string[], followed: Set<string>) {
  const { before, after } = pair;
  if (links.every((link) => followed.has(link))) return undefined;
  const isStillLinked = () => linksOn(after, ALL_HREFS).some((link) => links.includes(link) && !followed.has(link));
  if (links.length === 1 && findNextLinks(before).some((link) => link.attr('href') === links[0])) {
    const next = findNextLinks(after);
    if (next.some((link) => followed.has(link.attr('href') as string))) return undefined;
    if (next.length > 0) return asNextLink(next);
    const isLost = now.length === 0 && (isStillLinked() || hasNewTemplate(pair));
    return isLost ? { doubt: 'no link on the page says that it is the next' } : undefined;
  }
  if (now.length > 0 || !(isStillLinked() || hasNewTemplate(pair))) return undefined;
  const [old, current] = [before, after].map((page) => linkPart(page, selector, links.length > 1));
  const found = relocate(pair, old, current);
  if ('doubt' in found) return followed.size > 0 && !isStillLinked() ? undefined : found;
  if (linksOn(after, found.selector).every((link) => followed.has(link))) return undefined;
  return old.all
    ? found
    : { ...found, ...asNextLink([after.nodeAt(after.tree.parent(found.nodes[0]))]), score: found.score };
}

/** The selector must hold on later pages, which have other numbers and a link back as well. */
function asNextLink(links: Node[]): Relocation | Doubt {
  const selector = nextLinkCandidate(links)?.text;
  return selector
    ? { selector, nodes: [links[0].index], score: 1, lead: 1 }
    : { doubt: 'no selector sets the next link apart' };
}

/** A selector of links as a field that reads their addresses. */
function linkPart({ tree }: Document, selector: string, all: boolean): Part {
  const hrefsAt = (id: number) => {
    const own = tree.kind(id) === Kind.Element ? findAttribute(tree, id, HREF) : id;
    return own === NONE ? cssQuery(ALL_HREFS).select(tree, id) : own;
  };
  const nodes = linkQuery(selector).select(tree, ROOT).flatMap(hrefsAt);
  const readings = nodes.slice(0, all ? undefined : 1).map((node) => ({ node, scope: 0, raw: true, value: true }));
  return {
    name: 'follow',
    keys: [],
    parent: undefined,
    all,
    holdsRecords: false,
    isTyped: false,
    scopes: [ROOT],
    readings,
  };
}
