import { AttributeKey, attributeValue, getAttribute } from '../../tree/attributes.ts';
import { Display, displayOf, isPreformatted } from '../../tree/display.ts';
import { Kind, Namespace, NONE } from '../../tree/layout.ts';
import { elementName } from '../../tree/names.ts';
import { recentAttributeName, unrepeatedAttributes } from '../../tree/output/attributes.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Visitor } from '../../tree/walk.ts';
import { ANY_VALUE, ID_PREFIX, judgedValue, lacksPrefix, ruleFor } from '../safe/attributes.ts';
import { isInertElement } from '../safe/elements.ts';
import { CLIPPING_STYLE, LAYOUT_ATTRIBUTES, Overflow } from '../safe/overflow.ts';
import { withoutWideEdges } from '../safe/style.ts';
import { visibleDisplay } from '../visible-display.ts';
import { fitsIn, IN_TABLE, isTooDeep } from './nesting.ts';
import { Layout, type Output } from './output.ts';

export interface SafetyOptions {
  /** Keep what can run, submit or embed something, and all attributes. Only for markup that you wrote yourself. */
  trusted?: boolean;
  /** `false` leaves only the content of links, for output that goes inside a link. */
  links?: boolean;
}

/** The value stays, after the prefix for ids. */
const PREFIXED = Symbol('prefixed');
/** What becomes of an attribute: a new value, or whether it stays as it is. */
export type Kept = string | boolean | typeof PREFIXED;

const PAGE_PARTS = tagTable([1, 'body frame frameset head html']);
const STYLE = new AttributeKey('style');

/** What is left to do at the end of an element. */
enum Ending {
  Nothing,
  Close,
  Space,
}

/** Copies a tree to an `Output`, replacing each element that is not allowed, or not where it is, and keeping its text. */
export class Copier implements Visitor {
  protected readonly tree: Tree;
  protected readonly output: Output;
  protected readonly trusted: boolean;
  protected idPrefix = ID_PREFIX;
  /** `null` where the output is not to be kept inside its host. */
  protected overflow: Overflow | null;
  private wasClipped = false;
  private readonly links: boolean;
  private readonly endings: Ending[] = [];

  constructor(tree: Tree, output: Output, { trusted, links }: SafetyOptions) {
    this.tree = tree;
    this.output = output;
    this.trusted = trusted === true;
    this.links = links !== false;
    this.overflow = this.trusted ? null : new Overflow();
  }

  /** The markup, in a box that clips it if it could paint over the host page. */
  finish(): string {
    const markup = this.output.finish();
    return this.wasClipped || this.overflow?.isPossible(markup)
      ? `<div style="${CLIPPING_STYLE}">${markup}</div>`
      : markup;
  }

  enter(id: number): boolean {
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Text) this.output.textNode(id);
    return kind === Kind.Element && this.enterElement(id, tree.tag(id));
  }

  protected enterElement(id: number, tag: Tag): boolean {
    const { tree } = this;
    const name = elementName(tree, id);
    const namespace = tree.namespace(id);
    if (tag === Tag.div && this.isClippingBox(id)) {
      this.wasClipped = true;
      return this.unwrap();
    }
    if (this.allows(id, name) && this.fits(id, tag, namespace)) return this.open(id, name, tag);
    return flagsOf(PAGE_PARTS, tree.htmlTag(id)) ? this.unwrap() : this.replace(id);
  }

  /** The box from an earlier pass, which would otherwise get another around it. */
  private isClippingBox(div: number): boolean {
    const { tree } = this;
    if (this.overflow === null || this.endings.length > 0 || tree.contentStart(div) !== div + 2) return false;
    const isAlone = tree.firstChild(tree.parent(div)) === div && tree.nextSibling(div) === NONE;
    return isAlone && getAttribute(tree, div, STYLE) === CLIPPING_STYLE;
  }

  /** Whether an element can be written here with this tag. One that holds only a text is never too deep. */
  private fits(element: number, tag: Tag, namespace: Namespace): boolean {
    const { tree } = this;
    const { place } = this.output;
    if (isTooDeep(place, tag) && tree.end(element) > tree.contentStart(element) + 1) return false;
    return fitsIn(place, tag, namespace);
  }

  leave(_element: number): void {
    const ending = this.endings.pop();
    if (ending === Ending.Space) this.output.text(' ');
    if (ending !== Ending.Close) return;
    this.overflow?.leave(this.output.place.tag);
    this.output.close();
  }

  protected allows(element: number, name: string): boolean {
    const tag = this.tree.htmlTag(element);
    if (!this.links && name === 'a') return false;
    if (!this.trusted) return isInertElement(this.tree.tag(element), name, this.tree.namespace(element));
    // Nothing ends a <plaintext>, and <listing> is an old name of <pre>.
    return tag !== Tag.plaintext && tag !== Tag.listing && !flagsOf(PAGE_PARTS, tag);
  }

  /** Spares an attribute that `kept` would drop the reading of its name. */
  protected dropsAtOnce(_attribute: number, _element: string): boolean {
    return false;
  }

  /** `newValue` takes the place of the one in the tree. */
  protected kept(attribute: number, name: string, elementName: string, newValue?: string): Kept {
    const { tree } = this;
    const rule = this.trusted ? ANY_VALUE : ruleFor(name, tree.namespace(tree.parent(attribute)));
    if (rule === undefined) return false;
    if (rule === ANY_VALUE) return newValue ?? true;
    if (name === 'id' && newValue === undefined && lacksPrefix(tree, attribute)) return PREFIXED;
    const value = newValue ?? judgedValue(tree, attribute, name);
    const inert = rule(value, elementName, this.idPrefix);
    return newValue === undefined && inert === value ? true : (inert ?? false);
  }

  protected layout(_element: number, _tag: Tag): Layout {
    return Layout.Inline;
  }

  protected open(element: number, name: string, tag: Tag): boolean {
    const { tree, output } = this;
    output.open(name, tag, tree.namespace(element), this.layout(element, tag));
    if (tree.hasAttributes(element)) this.copyAttributes(element, name);
    output.endStartTag();
    this.overflow?.enter(tag);
    this.endings.push(Ending.Close);
    return true;
  }

  private copyAttributes(element: number, name: string): void {
    const { tree, output } = this;
    const end = tree.contentStart(element);
    let first = element + 1;
    while (first < end && this.dropsAtOnce(first, name)) first++;
    if (first === end) return;
    const counted = unrepeatedAttributes(tree, element, end);
    for (let id = first; id < end; id++) {
      if (counted?.has(id) === false || this.dropsAtOnce(id, name)) continue;
      const attributeName = recentAttributeName(tree, id);
      let kept = this.kept(id, attributeName, name);
      if (kept !== false && this.overflow !== null && LAYOUT_ATTRIBUTES.has(attributeName)) {
        kept = this.confined(this.overflow, id, attributeName, name, kept);
      }
      if (kept === true) output.attributeNode(attributeName, id, '');
      else if (kept === PREFIXED) output.attributeNode(attributeName, id, this.idPrefix);
      else if (kept !== false) output.attribute(attributeName, kept);
    }
  }

  /** What stays of a kept attribute that can give its element a size or a colour. */
  private confined(overflow: Overflow, attribute: number, name: string, element: string, kept: Kept): Kept {
    const { tree } = this;
    const value = typeof kept === 'string' ? kept : attributeValue(tree, attribute);
    const isStyle = name === 'style' && element !== 'img';
    const mayBeEither = isStyle && /display/i.test(value);
    const isInline = isStyle && !mayBeEither && displayOf(tree, tree.parent(attribute)) === Display.Inline;
    const rest = isInline ? withoutWideEdges(value) : value;
    overflow.noteAttribute(name, rest, element, isInline || mayBeEither);
    return rest === value ? kept : rest || false;
  }

  protected unwrap(ending = Ending.Nothing): boolean {
    this.endings.push(ending);
    return true;
  }

  /** Puts in an element's place the plainest thing that reads the same. */
  protected replace(element: number): boolean {
    const { tree, output } = this;
    const display = visibleDisplay(tree, element);
    if (display === Display.None) return false;
    if (output.place.within & IN_TABLE && tree.firstChild(element) === NONE) return false;
    const tag = tree.htmlTag(element);
    const canBeBlock = tag !== Tag.none && this.fits(element, Tag.div, Namespace.Html);
    if (canBeBlock && isPreformatted(tag)) return this.open(element, 'pre', Tag.pre);
    if (display === Display.Inline) return this.unwrap();
    if (canBeBlock && display !== Display.Box) return this.open(element, 'div', Tag.div);
    output.text(' ');
    return tree.firstChild(element) !== NONE && this.unwrap(Ending.Space);
  }
}
