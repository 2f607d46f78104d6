// With no examples: the list that a page is about, and a field for each part of its records.
import { addToGroup } from '../../base/groups.ts';
import { sample } from '../../base/sample.ts';
import type { Document } from '../../dom/document.ts';
import { findList, type List } from '../../infer/lists/records.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { peersOf } from '../../infer/selectors/peers.ts';
import { scopesOn } from '../../infer/selectors/scopes.ts';
import { searchSelector } from '../../infer/selectors/search.ts';
import { compileQuery } from '../../query/index.ts';
import { attributeKey, findAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { suggestField } from '../suggest-field.ts';
import { type Draft, fieldOf } from './draft.ts';

const FEWEST_RECORDS = 3;
const MOST_LISTS = 6;
const MOST_FIELDS = 16;
const SAMPLED_RECORDS = 12;
/** A value that only a long chain of positions reaches is not worth proposing. */
const MOST_FIELD_COST = 16;
const LEAST_FILL = 0.3;

export function draftMainList(pages: readonly Document[]): Draft | undefined {
  const [page] = pages;
  const outline = outlineOf(page.tree);
  const ranked = outline.groups
    .filter((group) => group.length >= FEWEST_RECORDS)
    .flatMap((group) => lookAlikes(outline, group))
    .map((members) => ({ members, weight: weightOf(page, members) }))
    .filter(({ weight }) => weight > 0)
    .sort((one, other) => other.weight - one.weight);
  for (const { members } of ranked.slice(0, MOST_LISTS)) {
    const list = findList(
      outline,
      [unwrapped(outline, members[members.length >> 1])],
      scopesOn(pages, page),
      'innermost',
    );
    const fields = list && fieldsOf(pages, list);
    if (fields && Object.keys(fields).length > 0) return { each: list.text, fields };
  }
  return undefined;
}

/** What is inside wrappers often has the better name. */
function unwrapped(outline: Outline, element: number): number {
  const [child, ...more] = outline.children(element);
  const isWrapper = child !== undefined && more.length === 0 && outline.length(child) === outline.length(element);
  return isWrapper && outline.children(child).length > 1 ? child : element;
}

/** Siblings that start with the same class. */
function lookAlikes(outline: Outline, group: number[]): number[][] {
  const kinds = new Map<string, number[]>();
  for (const id of group.filter((member) => outline.length(member) > 0)) {
    const kind = outline.classes(id)[0]?.replace(/\d+/g, '') ?? String(outline.tree.parent(id));
    addToGroup(kinds, kind, id);
  }
  const areSiblings = (ids: number[]) => new Set(ids.map((id) => outline.tree.parent(id))).size < ids.length;
  return [...kinds.values()].filter((ids) => ids.length >= FEWEST_RECORDS && areSiblings(ids));
}

/** Many records of even size, each with a few parts and some text, outside the page's menus. */
function weightOf(page: Document, members: number[]): number {
  const outline = outlineOf(page.tree);
  const some = sample(members, SAMPLED_RECORDS);
  const median = (numbers: number[]) => numbers.sort((a, b) => a - b)[numbers.length >> 1];
  const lengths = some.map((id) => outline.length(id));
  const parts = median(
    some.map(
      (id) =>
        new Set(
          partsOf(outline, id).map(
            (part) =>
              `${outline.paths[outline.elementOf(part)]} ${outline.name(outline.elementOf(part)) === 'td' && part}`,
          ),
        ).size,
    ),
  );
  const evenness = median(lengths) / Math.max(...lengths);
  const isAside = page
    .nodeAt(members[0])
    .closest('nav, footer, header, aside, select, head, [role=navigation], [hidden], [class*=menu]:not(body, html)');
  const size = Math.min(members.length, 60) * Math.sqrt(Math.min(median(lengths), 400) * evenness);
  return size * Math.min(parts, 5) ** 1.5 * (isAside ? 0.05 : 1);
}

/** The elements of a record that have text of their own, its links' addresses and its images. */
function partsOf(outline: Outline, record: number): number[] {
  const { tree } = outline;
  const parts = new Set<number>();
  for (let id = record; id < tree.end(record) && parts.size < 3 * MOST_FIELDS; id++) {
    if (tree.kind(id) === Kind.Text && outline.length(id) > 0) parts.add(tree.parent(id));
    if (tree.kind(id) !== Kind.Element) continue;
    if (outline.name(id) === 'img') parts.add(id);
    const href = outline.name(id) === 'a' ? findAttribute(tree, id, attributeKey('href')) : NONE;
    if (href !== NONE) parts.add(href);
  }
  return [...parts];
}

function fieldsOf(pages: readonly Document[], { text, records }: List): Draft['fields'] {
  const [page] = pages;
  const outline = outlineOf(page.tree);
  const some = sample(records, SAMPLED_RECORDS);
  const [model] = some.toSorted((one, other) => partsOf(outline, other).length - partsOf(outline, one).length);
  const others = scopesOn(pages, page, text);
  const fields: Draft['fields'] = {};
  const covered = new Set<number>();
  const columns = new Set<string>();
  const parts = partsOf(outline, model);
  for (const part of parts) {
    const element = outline.elementOf(part);
    // Words such as "by" or "Tags:" make a part of an element that only holds the real ones.
    const inner = parts.filter(
      (id) => id !== part && outline.contains(part, id) && !outline.contains(outline.tree.parent(id), part - 1),
    );
    const isHolder = inner.reduce((sum, id) => sum + outline.length(id), 0) > outline.length(part) / 2;
    if (covered.has(element) || isHolder || Object.keys(fields).length === MOST_FIELDS) continue;
    const peers = peersOf(outline, element).filter((id) => outline.contains(model, id));
    const all = peers.length > 1 && (outline.classes(element).length > 0 || /^(?:a|li)$/.test(outline.name(element)));
    if (all && part !== element) continue;
    const { name, as, node } = suggestField(page.nodeAt(fullText(page, part)), Object.keys(fields));
    const found = searchSelector({
      outline,
      include: [node.index],
      match: all ? 'like' : 'first',
      records,
      others,
      name,
      mostCost: MOST_FIELD_COST,
    });
    if (all) for (const id of peers) covered.add(id);
    if (found === undefined) continue;
    const values = some.map((record) =>
      compileQuery(found.text)
        .select(page.tree, record)
        .slice(0, all ? undefined : 1)
        .map((id) => outline.text(id))
        .join(),
    );
    const filled = values.filter(Boolean);
    if (filled.length < LEAST_FILL * some.length || new Set(filled).size < 2 || columns.has(values.join('\n')))
      continue;
    columns.add(values.join('\n'));
    const isTyped =
      as && (as === 'url' ? page.baseUrl !== null : some.every((record) => hasType(page, found.text, record, as)));
    fields[name] = fieldOf(found.text, { ...(all && { all }), ...(isTyped && { as }) });
  }
  return fields;
}

function hasType(page: Document, selector: string, record: number, as: string): boolean {
  const id = compileQuery(selector).first(page.tree, record);
  return id === NONE || suggestField(page.nodeAt(id)).as === as;
}

/** A text that is cut short is often whole in the element's `title`. */
function fullText({ tree }: Document, part: number): number {
  const outline = outlineOf(tree);
  const title = findAttribute(tree, part, attributeKey('title'));
  const start = outline.text(part).replace(/ ?(?:\.\.\.|…)$/, '');
  return title !== NONE && start !== '' && outline.text(title).startsWith(start) ? title : part;
}
