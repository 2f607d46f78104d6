// The tags that edits write: around a node, in place of an element's own, or where the page has none.
import { UsageError } from '../../base/errors.ts';
import { asciiLowerCase } from '../../base/strings.ts';
import { Content, contentOf } from '../../html/tokenizer/tokens.ts';
import { attributesOf, attributeValue } from '../../tree/attributes.ts';
import { Kind, Namespace, NONE } from '../../tree/layout.ts';
import { attributeMarkup } from '../../tree/serialize.ts';
import { flagsOf, isVoid, knownTag, Tag, tagTable } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { checkedString } from '../check-arguments.ts';
import type { AttributeEdit } from './attribute-edits.ts';
import type { Draft } from './draft.ts';

const ATTRIBUTE_NAME = /^[^\s\p{Cc}"'<>/=]+$/u;
const ELEMENT_NAME = /^[a-z][^\s\p{Cc}"'<>/=]*$/iu;
/** A parser reads what is in these by other rules. */
const CHANGES_PARSING = tagTable([1, 'foreignobject frameset math svg template']);

export function checkAttributeName(name: string): void {
  if (!ATTRIBUTE_NAME.test(checkedString('an attribute name', name))) {
    throw new UsageError(`${JSON.stringify(name)} is no attribute name: one has no spaces, quotes, <, >, / or =`);
  }
}

/** The tag that a name stands for, if it is a known one. */
export function checkedTag(name: string): Tag {
  if (ELEMENT_NAME.test(checkedString('an element name', name))) return knownTag(asciiLowerCase(name));
  throw new UsageError(`${JSON.stringify(name)} is no element name; give the name alone, such as div`);
}

export function attributesMarkup(attributes: Record<string, string>): string {
  let markup = '';
  for (const [name, value] of Object.entries(attributes)) {
    checkAttributeName(name);
    markup += ` ${attributeMarkup(name, checkedString(name, value))}`;
  }
  return markup;
}

export function wrapperTags(name: string, attributes: Record<string, string>): [start: string, end: string] {
  const tag = checkedTag(name);
  if (isVoid(tag) || contentOf(tag) !== Content.Data) throw new UsageError(`<${name}> cannot hold other elements`);
  return [`<${name}${attributesMarkup(attributes)}>`, `</${name}>`];
}

export function holdsOnlyText(tree: Tree, id: number): boolean {
  return tree.kind(id) === Kind.Element && contentOf(tree.htmlTag(id)) !== Content.Data;
}

/** Refuses a new name under which the element's content would be lost or read as something else. */
export function checkRenaming(draft: Draft, element: number, name: string): void {
  const { tree } = draft;
  const [old, tag] = [tree.tag(element), checkedTag(name)];
  if (tag === old) return;
  const isHtml = tree.namespace(element) === Namespace.Html;
  if (flagsOf(CHANGES_PARSING, old) || flagsOf(CHANGES_PARSING, tag) || (isHtml && contentOf(tag) !== Content.Data)) {
    throw draft.refusal(element, `cannot become <${name}>, as its content would be read differently`);
  }
  if (isHtml && isVoid(tag) && tree.firstChild(element) !== NONE) {
    throw draft.refusal(element, `has content, which <${name}> cannot hold`);
  }
}

/** Whether the parser copied this element from the chosen `<option>`, whose markup it shares. */
export function isInSelectedContent(tree: Tree, element: number): boolean {
  let id = tree.parent(element);
  while (id !== NONE && tree.isImplied(id)) id = tree.parent(id);
  return id !== NONE && tree.htmlTag(id) === Tag.selectedcontent;
}

/** The attributes of a misnested element's copy, after the edits of its original. */
export function copiedAttributes(tree: Tree, copy: number, edits: AttributeEdit[] | null | undefined): string {
  const values = new Map<string, string | null>();
  for (const [name, id] of attributesOf(tree, copy)) values.set(name, attributeValue(tree, id));
  for (const { key, value } of edits ?? []) values.set(key, value);
  return [...values].map(([name, value]) => (value === null ? '' : ` ${attributeMarkup(name, value)}`)).join('');
}
