// What each part of a recipe (its `each`, and every field at any depth) reads on one page.

import { sample } from '../base/sample.ts';
import type { Document } from '../dom/document.ts';
import type { Outline } from '../infer/selectors/outline.ts';
import { compileQuery } from '../query/index.ts';
import { isEmpty } from '../recipe/empty-fields.ts';
import type { ExtractOptions } from '../recipe/index.ts';
import type { FieldPlan } from '../recipe/plan.ts';
import { Recipe } from '../recipe/recipe.ts';
import { AttributeKey, attributeValue, findAttribute } from '../tree/attributes.ts';
import { Kind, NONE, ROOT } from '../tree/layout.ts';
import { textContent } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';

/** One value, or one record. */
export interface Reading {
  /** NONE where a rule works on the source text or on data. */
  node: number;
  /** The record that it is in, by its number among the part's `scopes`. */
  scope: number;
  raw: unknown;
  value: unknown;
}

export interface Part {
  /** `each`, `price` or `offers.seller`. */
  name: string;
  /** The keys that lead to it in the recipe. */
  keys: string[];
  /** The part whose matches are the records that this one is read in. */
  parent: Part | undefined;
  /** Whether all matches count, or only the first in each scope. */
  all: boolean;
  holdsRecords: boolean;
  /** Whether it has an `as`. */
  isTyped: boolean;
  /** The nodes of the records that it was read in, or the page. */
  scopes: number[];
  /** Without what is empty or a default. */
  readings: Reading[];
}

export type ReadOptions = Pick<ExtractOptions, 'timeLimit' | 'decodeEntities'>;

/** A field added to every record, whose explanation tells the record's node. */
const PROBE: FieldPlan = {
  name: '\0',
  all: false,
  choices: [{ rule: { find: (scope) => [scope] }, label: '', take: () => '\0' }],
};
const ADDRESS_KEYS = ['href', 'src'].map((name) => new AttributeKey(name));
const probed = new WeakMap<Recipe, Recipe>();

function withProbes(fields: FieldPlan[]): FieldPlan[] {
  return [PROBE, ...fields.map((field) => (field.fields ? { ...field, fields: withProbes(field.fields) } : field))];
}

/** Outer parts come before those within them. */
export function partsOn(recipe: Recipe, page: Document, options: ReadOptions = {}): Part[] {
  const { plan } = recipe;
  const isNative = plan.syntax === 'native';
  if (!probed.has(recipe))
    probed.set(recipe, isNative ? new Recipe({ ...plan, fields: withProbes(plan.fields) }, recipe.source) : recipe);
  const each = plan.each && { ...newPart('each', ['each'], undefined), all: true, holdsRecords: true, scopes: [ROOT] };
  const fields = new Map<string, Part>();
  if (isNative) addFields(fields, plan.fields, each, '', []);
  const open = (owner: Part | undefined, node: number) => {
    owner?.readings.push({ node, scope: owner.scopes.length - 1, raw: true, value: true });
    for (const part of fields.values()) if (part.parent === owner) part.scopes.push(node);
  };

  const records = (probed.get(recipe) as Recipe).explain(page, { ...options, onWarning() {} });
  for (const [index, record] of records.entries()) {
    open(each, record.node?.index ?? NONE);
    for (const { field, node, raw, value, rule } of record.values) {
      if (field === PROBE.name) continue;
      const name = fields.has(field) ? field : field.replace(isNative ? /\[\d+\]/g : /\[\d+\]|\d+$/g, '');
      if (name.endsWith(PROBE.name)) {
        open(fields.get(name.slice(0, -'.\0'.length)), node?.index ?? NONE);
        continue;
      }
      // The other syntaxes name their fields as they go.
      if (!fields.has(name)) fields.set(name, { ...newPart(name, [], each), scopes: new Array(index + 1).fill(NONE) });
      const part = fields.get(name) as Part;
      if (rule !== null && !isEmpty(raw))
        part.readings.push({
          node: sourceOf(page.tree, node?.index ?? NONE, raw),
          scope: part.scopes.length - 1,
          raw,
          value,
        });
    }
  }
  return [...(each ? [each] : []), ...fields.values()];
}

/** With `as: url`, an element gives its address and not its text. */
function sourceOf(tree: Tree, node: number, raw: unknown): number {
  if (node === NONE || tree.kind(node) !== Kind.Element) return node;
  const address = ADDRESS_KEYS.map((key) => findAttribute(tree, node, key)).find((id) => id !== NONE);
  return address !== undefined && attributeValue(tree, address) === raw && textContent(tree, node).trim() !== raw
    ? address
    : node;
}

/** `parts` as a recipe reads them that has been edited at one of them. No other field is read again. */
export function partsAfterEdit(
  recipe: Recipe,
  page: Document,
  options: ReadOptions,
  parts: Part[],
  edited: Part,
): Part[] {
  const fields = recipe.plan.fields.filter(({ name }) => name === edited.keys[1]);
  if (fields.length === 0) return partsOn(recipe, page, options);
  const fresh = partsOn(new Recipe({ ...recipe.plan, fields }, recipe.source), page, options);
  return parts.map((part) => (part.keys[1] === edited.keys[1] ? counterpart(part, fresh) : part));
}

function newPart(name: string, keys: string[], parent: Part | undefined): Part {
  return { name, keys, parent, all: false, holdsRecords: false, isTyped: false, scopes: [], readings: [] };
}

function addFields(
  parts: Map<string, Part>,
  fields: FieldPlan[],
  parent: Part | undefined,
  prefix: string,
  keys: string[],
): void {
  for (const { name, all, convert, fields: inner } of fields) {
    const part = {
      ...newPart(prefix + name, [...keys, 'fields', name], parent),
      all,
      holdsRecords: inner !== undefined,
      isTyped: convert !== undefined,
    };
    parts.set(part.name, part);
    if (inner) addFields(parts, inner, part, `${part.name}.`, part.keys);
  }
}

/** The numbers of the scopes in which a part has a value. */
export function filledScopes({ readings }: Part): Set<number> {
  return new Set(readings.map(({ scope }) => scope));
}

/** Whether a part takes something else than the text of its nodes, as it does with a `regex` or `take: html`. */
export function reshapesText({ readings }: Part, outline: Outline): boolean {
  return sample(readings, 8).some(({ node, raw }) => isShown(outline, node) && raw !== outline.text(node));
}

/** Whether a reading's node is a part of the page that a selector could name in its place. */
export function isShown(outline: Outline, node: number): boolean {
  return node !== NONE && node !== ROOT && outline.name(outline.elementOf(node)) !== 'script';
}

/** The same part among those read on another page. */
export function counterpart(part: Part, parts: readonly Part[]): Part {
  const found = parts.find(({ name, holdsRecords }) => name === part.name && holdsRecords === part.holdsRecords);
  return found ?? { ...part, readings: [] };
}

/** What a selector reads in these scopes: all its matches, or the first in each. */
export function nodesRead(tree: Tree, selector: string, scopes: readonly number[], all: boolean): number[] {
  const query = compileQuery(selector);
  if (all) return scopes.flatMap((scope) => query.select(tree, scope));
  return scopes.map((scope) => query.first(tree, scope)).filter((id) => id !== NONE);
}
