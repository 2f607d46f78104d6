import { UsageError } from '../base/errors.ts';
import { escapeText } from '../base/escape.ts';
import { splitOnWhitespace } from '../base/whitespace.ts';
import type { Document } from '../dom/document.ts';
import { Node } from '../dom/node.ts';
import { compileQuery } from '../query/index.ts';
import { AttributeKey, attributeName, getAttribute } from '../tree/attributes.ts';
import { Kind, NONE, ROOT } from '../tree/layout.ts';
import { elementName } from '../tree/names.ts';
import { holdsRawText } from '../tree/serialize.ts';
import { checkedChoice, checkedString, checkedStrings } from './check-arguments.ts';
import { withAttributeEdit } from './edit/attribute-edits.ts';
import type { Draft } from './edit/draft.ts';
import { isChildless, isCopy } from './edit/elements.ts';
import { linkify } from './edit/linkify.ts';
import { mask } from './edit/mask.ts';
import {
  attributesMarkup,
  checkAttributeName,
  checkedTag,
  checkRenaming,
  holdsOnlyText,
  wrapperTags,
} from './edit/new-tags.ts';
import { applyNodeEdits, NodeEdit, type NodeEdits } from './edit/node-edits.ts';
import { mapPageUrls } from './edit/urls.ts';
import { checkedMapper, type UrlMapper } from './found-url.ts';

/** CSS or XPath, or nodes of the editor's `document`. */
export type Target = string | Node | readonly Node[];
/** A function is called for each node, and can give nothing to leave that one alone. */
export type EditValue = string | ((node: Node) => string | null | undefined);
/** Outside an element, or inside it at its start or end. */
export type InsertPosition = 'before' | 'prepend' | 'append' | 'after';

const POSITIONS: InsertPosition[] = ['before', 'prepend', 'append', 'after'];
const CLASS = new AttributeKey('class');

/** Gathers the edits of a `rewrite`. All of them see the page as it was, and none sees what another writes. */
export class Editor {
  readonly document: Document;
  private readonly draft: Draft;
  private edits: NodeEdits | undefined;
  private readonly mappers: UrlMapper[] = [];
  private readonly masks: [words: string[], character: string][] = [];
  private linkAttributes: string | undefined;
  private elementsByStart: Map<number, number> | undefined;

  /** @internal */
  constructor(document: Document, draft: Draft) {
    this.document = document;
    this.draft = draft;
  }

  setAttribute(target: Target, name: string, value: EditValue): this {
    checkAttributeName(name);
    return this.write(this.tagsOf(target), value, (id, text) => this.changeAttribute(id, name, text));
  }

  removeAttribute(target: Target, name: string): this {
    checkedString('an attribute name', name);
    for (const id of this.tagsOf(target)) this.changeAttribute(id, name, null);
    return this;
  }

  /** `names` has one class, or several with spaces between. The class edits of an element add up. */
  addClass(target: Target, names: EditValue): this {
    return this.changeClasses(target, names, () => true);
  }

  removeClass(target: Target, names: EditValue): this {
    return this.changeClasses(target, names, () => false);
  }

  toggleClass(target: Target, names: EditValue): this {
    return this.changeClasses(target, names, (isPresent) => !isPresent);
  }

  /** Replaces the content of elements, or the value of text nodes and attributes. */
  setText(target: Target, text: EditValue): this {
    const { tree } = this.draft;
    return this.write(this.select(target), text, (id, value) => {
      if (tree.kind(id) === Kind.Attribute) this.changeAttributeNode(id, value);
      else this.setContent(id, this.escaped(value, tree.kind(id) === Kind.Text ? tree.parent(id) : id));
    });
  }

  /** As `setText`, but writes markup as it is given. */
  setRawHtml(target: Target, html: EditValue): this {
    return this.write(this.select(target), html, (id, value) => this.setContent(id, value));
  }

  insertText(target: Target, position: InsertPosition, text: EditValue): this {
    const isOutside = checkedChoice('the position', position, POSITIONS) === 'before' || position === 'after';
    return this.write(this.select(target), text, (id, value) => {
      this.insert(id, position, this.escaped(value, isOutside ? this.draft.tree.parent(id) : id));
    });
  }

  /** As `insertText`, but writes markup as it is given. */
  insertRawHtml(target: Target, position: InsertPosition, html: EditValue): this {
    checkedChoice('the position', position, POSITIONS);
    return this.write(this.select(target), html, (id, value) => this.insert(id, position, value));
  }

  /** Removes elements with their content, or text, comments or attributes. */
  remove(target: Target): this {
    for (const id of this.select(target)) {
      if (this.draft.tree.kind(id) === Kind.Attribute) this.changeAttributeNode(id, null);
      else this.editOf(id).isRemoved = true;
    }
    return this;
  }

  /** Removes the tags of elements and keeps their content. */
  unwrap(target: Target): this {
    for (const id of this.select(target)) this.editOf(this.element(id)).isUnwrapped = true;
    return this;
  }

  /** Puts each node in a new element. A later wrapper goes inside an earlier one. */
  wrap(target: Target, name: string, attributes: Record<string, string> = {}): this {
    const [start, end] = wrapperTags(name, attributes);
    for (const id of this.select(target)) {
      const edit = this.editOf(id);
      this.checkHoldsElements(this.draft.tree.parent(id));
      edit.wrapper = [(edit.wrapper?.[0] ?? '') + start, end + (edit.wrapper?.[1] ?? '')];
    }
    return this;
  }

  /** Puts the content of each element in a new one. A later wrapper goes around an earlier one. */
  wrapInner(target: Target, name: string, attributes: Record<string, string> = {}): this {
    const [start, end] = wrapperTags(name, attributes);
    for (const id of this.select(target)) {
      const edit = this.editOf(this.container(id));
      this.checkHoldsElements(id);
      edit.innerWrapper = [start + (edit.innerWrapper?.[0] ?? ''), (edit.innerWrapper?.[1] ?? '') + end];
    }
    return this;
  }

  /** Gives elements another name. Their attributes and content stay. */
  rename(target: Target, name: EditValue): this {
    const { tree } = this.draft;
    if (typeof name === 'string') checkedTag(name);
    const elements = this.select(target).map((id) => this.element(id));
    return this.write(elements, name, (id, newName) => {
      checkRenaming(this.draft, id, newName);
      const edit = this.editOf(id);
      edit.name = newName.toLowerCase() === elementName(tree, id).toLowerCase() ? '' : newName;
      if (isCopy(tree, id)) edit.original = this.original(id);
    });
  }

  /** Maps every URL in the page. A second mapper is given what the first one makes. */
  mapUrls(mapper: UrlMapper): this {
    this.mappers.push(checkedMapper(mapper));
    return this;
  }

  /** Turns the URLs in text into links, which get these attributes beside `href`. */
  linkify(attributes: Record<string, string> = {}): this {
    this.linkAttributes = attributesMarkup(attributes);
    return this;
  }

  /** Writes `character` for each character of these words and phrases, in the text that a reader sees. */
  mask(words: string | readonly string[], character = '*'): this {
    this.masks.push([checkedStrings('the words to mask', words), checkedString('the mask', character)]);
    return this;
  }

  /** @internal */
  finish(): void {
    const { draft } = this;
    if (this.edits !== undefined) applyNodeEdits(draft, this.edits);
    if (this.mappers.length > 0) mapPageUrls(draft, this.document, this.mappers);
    if (this.linkAttributes !== undefined) linkify(draft, this.linkAttributes);
    for (const [words, character] of this.masks) mask(draft, words, character);
  }

  private select(target: Target): number[] {
    const { tree } = this.draft;
    if (typeof target === 'string') return compileQuery(target).select(tree, ROOT);
    return [target].flat().map((node) => {
      if (node instanceof Node && node.tree === tree) return node.index;
      throw new UsageError("an edit's target must be a selector, or nodes of the editor's document");
    });
  }

  /** The elements whose start tags the target stands for. */
  private tagsOf(target: Target): number[] {
    const elements = this.select(target).map((id) => this.original(this.element(id)));
    const isInOrder = elements.every((id, index) => index === 0 || id > elements[index - 1]);
    return isInOrder ? elements : [...new Set(elements)];
  }

  private original(element: number): number {
    const { tree } = this.draft;
    if (!isCopy(tree, element)) return element;
    if (this.elementsByStart === undefined) {
      this.elementsByStart = new Map();
      for (let id = 0; id < tree.size; id++) {
        if (tree.kind(id) === Kind.Element && !tree.isImplied(id)) this.elementsByStart.set(tree.start(id), id);
      }
    }
    return this.elementsByStart.get(tree.start(element)) ?? element;
  }

  private write(ids: number[], value: EditValue, use: (id: number, text: string) => void): this {
    if (typeof value !== 'function') checkedString("an edit's value", value);
    for (const id of ids) {
      const text = typeof value === 'function' ? value(this.document.nodeAt(id)) : value;
      if (text !== null && text !== undefined) use(id, checkedString("an edit's value", text));
    }
    return this;
  }

  private editOf(id: number): NodeEdit {
    const { tree } = this.draft;
    if (tree.parent(id) === NONE || tree.kind(id) === Kind.Attribute)
      throw this.draft.refusal(id, 'cannot take this edit');
    this.edits ??= new Array(tree.size);
    this.edits[id] ??= new NodeEdit();
    return this.edits[id];
  }

  private changeAttribute(element: number, name: string, value: string | null): void {
    const edit = this.editOf(element);
    edit.attributes = withAttributeEdit(edit.attributes, name, value);
  }

  private changeClasses(target: Target, names: EditValue, isWanted: (isPresent: boolean) => boolean): this {
    return this.write(this.tagsOf(target), names, (id, text) => {
      const earlier = this.edits?.[id]?.attributes?.find(({ key }) => key === 'class');
      const before = splitOnWhitespace((earlier ? earlier.value : getAttribute(this.draft.tree, id, CLASS)) ?? '');
      let classes = before;
      for (const name of splitOnWhitespace(text)) {
        const isPresent = classes.includes(name);
        if (isWanted(isPresent) === isPresent) continue;
        classes = isPresent ? classes.filter((other) => other !== name) : [...classes, name];
      }
      if (classes !== before) this.changeAttribute(id, 'class', classes.join(' '));
    });
  }

  private checkHoldsElements(id: number): void {
    if (holdsOnlyText(this.draft.tree, id)) throw this.draft.refusal(id, 'holds only text, so no element can go in it');
  }

  private changeAttributeNode(attribute: number, value: string | null): void {
    const { tree } = this.draft;
    this.changeAttribute(this.original(tree.parent(attribute)), attributeName(tree, attribute), value);
  }

  private setContent(id: number, markup: string): void {
    this.editOf(this.draft.tree.kind(id) === Kind.Text ? id : this.container(id)).content = markup;
  }

  private insert(id: number, position: InsertPosition, markup: string): void {
    this.editOf(position === 'prepend' || position === 'append' ? this.container(id) : id)[position] += markup;
  }

  private element(id: number): number {
    if (this.draft.tree.kind(id) === Kind.Element) return id;
    throw this.draft.refusal(id, 'is no element, and this edit needs one');
  }

  private container(id: number): number {
    if (isChildless(this.draft.tree, this.element(id))) throw this.draft.refusal(id, 'cannot have content');
    return id;
  }

  private escaped(text: string, parent: number): string {
    if (parent === NONE || !holdsRawText(this.draft.tree.htmlTag(parent))) return escapeText(text);
    throw this.draft.refusal(parent, 'holds raw text, in which nothing can be escaped; write to it as raw HTML');
  }
}
