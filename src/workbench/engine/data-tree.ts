// JSON and XML pages, drawn as a tree whose values can be clicked.
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { qualifiedName } from '../../tree/names.ts';
import type { Marks, PageView, ViewNode } from '../protocol.ts';
import { isData, type RecipeText } from './recipe-text.ts';

const HTML = 'http://www.w3.org/1999/xhtml';
/** Of a long list, these show its shape. */
const MOST_ITEMS = 200;
const LONGEST_VALUE = 300;
const STYLE = `
  html { color-scheme: light dark; background: light-dark(#fff, #181c21); color: light-dark(#1a2129, #e4e8ed) }
  body { margin: 12px 0; font: 12.5px/1.75 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace }
  div { margin: 0 8px 0 14px; padding: 0 4px; overflow-wrap: anywhere }
  .leaf { width: fit-content }
  b { font-weight: 400; color: light-dark(#0b5cad, #7db8f7) }
  i { margin-left: 18px; color: light-dark(#5d6875, #97a2af) }`;

export interface DataNode {
  id: number;
  parent: DataNode | undefined;
  /** A key, an index, or the name of an element or, with @, of an attribute. */
  label: string | number;
  /** Only a leaf has one. */
  value?: string;
  /** Whether it is one of several of its kind. */
  isItem: boolean;
  /** Whether it is all that its list has. */
  isOnlyItem?: boolean;
  /** The `rel` of a link, which tells it from the others of its list. */
  relation?: string;
  /** How many of its items are not drawn. */
  hidden: number;
}

const trees = new WeakMap<Document, DataNode[]>();

/** In document order. The ids of XML nodes are those of its tree. */
export function dataNodes(document: Document): DataNode[] {
  const nodes = trees.get(document) ?? (document.pageType === 'json' ? jsonNodes(document.json) : xmlNodes(document));
  trees.set(document, nodes);
  return nodes;
}

const relationOf = (rel: unknown, href: unknown) =>
  href && typeof rel === 'string' && /^[\w-]+$/.test(rel) ? rel : undefined;

function jsonNodes(json: unknown): DataNode[] {
  const nodes: DataNode[] = [];
  const add = (data: unknown, label: DataNode['label'], parent?: DataNode): DataNode => {
    const node: DataNode = { id: nodes.length + 1, parent, label, isItem: typeof label === 'number', hidden: 0 };
    nodes.push(node);
    if (node.isItem) node.relation = isData(data) ? relationOf(data.rel, data.href) : undefined;
    if (Array.isArray(data)) {
      node.hidden = Math.max(0, data.length - MOST_ITEMS);
      for (const [index, item] of data.slice(0, MOST_ITEMS).entries())
        add(item, index, node).isOnlyItem = data.length === 1;
    } else if (isData(data)) for (const [key, item] of Object.entries(data)) add(item, key, node);
    else node.value = String(data);
    return node;
  };
  add(json, '$');
  return nodes;
}

function xmlNodes(document: Document): DataNode[] {
  const nodes: DataNode[] = [];
  const add = (elements: Node[], parent?: DataNode) => {
    const [totals, seen] = [new Map<string, number>(), new Map<string, number>()];
    const count = (counts: Map<string, number>, name: string) =>
      counts.set(name, (counts.get(name) ?? 0) + 1).get(name) ?? 0;
    for (const { index } of elements) count(totals, qualifiedName(document.tree, index));
    for (const element of elements) {
      const { index: id, children } = element;
      const label = qualifiedName(document.tree, id);
      if (count(seen, label) > MOST_ITEMS && parent) {
        parent.hidden++;
        continue;
      }
      const value = children.length === 0 ? element.text : undefined;
      const relation = relationOf(element.attr('rel'), element.attr('href'));
      const node = { id, parent, label, value, relation, isItem: totals.get(label) !== 1, hidden: 0 };
      nodes.push(node);
      for (const { index, text } of element.xpath('@*'))
        nodes.push({
          id: index,
          parent: node,
          label: `@${qualifiedName(document.tree, index)}`,
          value: text,
          isItem: false,
          hidden: 0,
        });
      add(children, node);
    }
  };
  add(document.children);
  return nodes;
}

export function dataView(document: Document): PageView {
  const nodes: ViewNode[] = [];
  let lastId = 0;
  const element = (parent: number, name: string, text?: string, id = --lastId, kind?: string) => {
    nodes.push([id, parent, HTML, name, kind ? [['class', kind]] : []]);
    if (text) nodes.push([--lastId, id, text]);
    return id;
  };
  const root = element(0, 'html');
  element(root, 'style', STYLE);
  const body = element(root, 'body');
  const all = dataNodes(document);
  for (const { id, parent, label, value } of all) {
    element(parent?.id ?? body, 'div', undefined, id, value === undefined ? undefined : 'leaf');
    element(id, 'b', typeof label === 'number' ? `[${label}] ` : `${label} `);
    if (value) element(id, 'span', value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value);
  }
  for (const { id, hidden } of all) if (hidden > 0) element(id, 'i', `and ${hidden.toLocaleString('en')} more`);
  return { nodes, next: [], isTree: true, quirks: false, source: document.sourceText };
}

/** From the top down to the node. */
export const lineageOf = (node: DataNode): DataNode[] => (node.parent ? [...lineageOf(node.parent), node] : [node]);

/** A JSONPath through these nodes, with all items of each list. */
export function jsonPathOf(steps: DataNode[]): string {
  const written = ({ label, relation }: DataNode) => {
    if (typeof label === 'number') return relation === undefined ? '[*]' : `[?@.rel=="${relation}"]`;
    return /^[a-z_]\w*$/i.test(label) ? `.${label}` : `[${JSON.stringify(label)}]`;
  };
  return `$${steps.map(written).join('')}`;
}

export const xpathOf = (steps: DataNode[]) =>
  steps.map(({ label, relation }) => (relation === undefined ? label : `${label}[@rel="${relation}"]`)).join('/');

/** JSON values have no nodes in explanations, so this goes by paths as clicks write them. */
export function jsonMarks(document: Document, recipe: RecipeText, columns: string[]): Marks {
  const byPath = new Map<string, number[]>();
  for (const node of dataNodes(document)) {
    const path = jsonPathOf(lineageOf(node).slice(1));
    if (!byPath.get(path)?.push(node.id)) byPath.set(path, [node.id]);
  }
  const pathOf = (rule: unknown) => String(isData(rule) ? (rule.path ?? rule.value) : rule);
  const each = recipe.data.each === undefined ? '$' : pathOf(recipe.data.each);
  return {
    records: each === '$' ? [] : (byPath.get(each) ?? []),
    fields: columns.map((name) => byPath.get(pathOf(recipe.fields[name]).replace(/^\$/, () => each)) ?? []),
    links: [recipe.crawl.follow ?? []].flat().flatMap((rule) => byPath.get(pathOf(rule)) ?? []),
  };
}

/** What shows a column's value in the record at this place, or else that record. */
export function jsonNodeOf(document: Document, recipe: RecipeText, place: number, column: string): number | undefined {
  const { records, fields } = jsonMarks(document, recipe, [column]);
  if (records.length === 0) return fields[0][0];
  const [start, end = Number.POSITIVE_INFINITY] = records.slice(place);
  return fields[0].find((id) => id >= start && id < end) ?? start;
}
