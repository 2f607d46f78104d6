// The selector generator, for callers that hold nodes.
import { UsageError } from '../../base/errors.ts';
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { compileQuery, cssQuery, isXPath } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { fieldSelector } from '../fields/field-selector.ts';
import { advertMarks } from '../lists/adverts.ts';
import { findNextLinks } from '../lists/next-link.ts';
import { nextLinkCandidate } from '../lists/next-selector.ts';
import { addressAttribute } from '../lists/page-numbers.ts';
import { findList } from '../lists/records.ts';
import { type Outline, outlineOf } from './outline.ts';
import { OWN_DATA_COST, spellsOut } from './own-data.ts';
import { peersOf } from './peers.ts';
import { scopeOf, scopesOn } from './scopes.ts';

export interface GeneratedSelector {
  /** CSS or XPath, told apart as in a recipe. */
  selector: string;
  /** What a recipe reads with it on the page, in all records. */
  matches: Node[];
}

export interface SelectorOptions {
  /** Nodes that must not match. */
  exclude?: readonly Node[];
  /** Whether to match all nodes like the given ones. Default: only if one record or page has several of them. */
  all?: boolean;
  /** The selector of the records. The result is then for use within each. */
  each?: string;
  /** Further pages of the same kind, on which it should work too. */
  pages?: readonly Document[];
  /** The field's name. Classes and ids that have its words are preferred. */
  name?: string;
}

/** A short selector for these elements or attributes that is likely to last; `null` if none sets them apart. */
export function selectorFor(nodes: Node | readonly Node[], options: SelectorOptions = {}): GeneratedSelector | null {
  const { exclude = [], each, pages = [], name } = options;
  const { document, ids } = idsOf([nodes].flat(), exclude);
  const { tree } = document;
  const records = each === undefined ? undefined : compileQuery(each).select(tree, ROOT);
  const scopes = ids.map((id) => scopeOf({ records }, id));
  if (scopes.includes(NONE)) return null;
  const all = options.all ?? new Set(scopes).size < ids.length;
  const outline = outlineOf(tree);
  const isOwn = spellsOut(all ? [] : [outline.headline, outline.text(ids[0])], name);
  const found = fieldSelector({
    outline,
    ...(all ? withoutAdverts(outline, ids, exclude.map(targetOf)) : { include: ids, exclude: exclude.map(targetOf) }),
    match: all ? 'like' : 'first',
    records,
    others: scopesOn(pages, document, each),
    name,
    extraCost: (text) => (isOwn(text) ? OWN_DATA_COST : 0),
  });
  if (found === undefined) return null;
  const query = compileQuery(found.text);
  const matches = (records ?? [ROOT]).flatMap((scope) => query.select(tree, scope).slice(0, all ? undefined : 1));
  return { selector: found.text, matches: document.nodesAt(matches) };
}

/** The repeating record that holds these nodes, as a selector for `each`; `null` if they lie in none. */
export function recordAround(
  nodes: Node | readonly Node[],
  { pages = [] }: Pick<SelectorOptions, 'pages'> = {},
): GeneratedSelector | null {
  const { document, ids } = idsOf([nodes].flat());
  const list = findList(outlineOf(document.tree), ids, scopesOn(pages, document));
  return list ? { selector: list.text, matches: document.nodesAt(list.records) } : null;
}

/** A selector for a recipe's `follow`: of the link at or around a node, or of the "next" link of a document. */
export function nextLinkSelector(node: Node): GeneratedSelector | null {
  const links = node.type === 'document' ? findNextLinks(node) : [node.closest('a[href], link[href]') ?? []].flat();
  const found = nextLinkCandidate(links);
  if (found === undefined) return null;
  const matches = node.document.nodesAt(compileQuery(found.text).select(node.tree, ROOT));
  const attribute = addressAttribute(matches[0]);
  const suffix = attribute === 'href' ? '' : isXPath(found.text) ? `/@${attribute}` : `::attr(${attribute})`;
  return { selector: found.text + suffix, matches };
}

/** To leave out one advert is to leave out the others with its mark, unless most of what is wanted has that too. */
function withoutAdverts(
  outline: Outline,
  include: number[],
  exclude: number[],
): { include: number[]; exclude: number[] } {
  const kept = new Set(include);
  const dropped = new Set(exclude);
  const peers = exclude.length === 0 ? [] : peersOf(outline, outline.elementOf(include[0]));
  for (const advert of exclude) {
    for (const mark of advertMarks(outline, advert)) {
      const marked = peers.filter((id) => cssQuery(mark).matches(outline.tree, id));
      if (marked.filter((id) => kept.has(id)).length >= kept.size / 2) continue;
      for (const id of marked) {
        dropped.add(id);
        kept.delete(id);
      }
      break;
    }
  }
  return { include: [...kept], exclude: [...dropped] };
}

function targetOf(node: Node): number {
  return node.type === 'attribute' ? node.index : outlineOf(node.tree).elementOf(node.index);
}

function idsOf(nodes: readonly Node[], exclude: readonly Node[] = []): { document: Document; ids: number[] } {
  if (nodes.length === 0) throw new UsageError('give at least one node to find a selector for');
  const { document, tree } = nodes[0];
  for (const node of [...nodes, ...exclude]) {
    if (node.tree !== tree) throw new UsageError('the nodes must be of one document; give other pages as `pages`');
    if (node.index === ROOT || node.index >= tree.end(ROOT)) {
      throw new UsageError('no selector matches a document, or what is inside a <template>');
    }
  }
  return { document, ids: [...new Set(nodes.map(targetOf))].sort((a, b) => a - b) };
}
