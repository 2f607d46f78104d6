import { Display, isPreformatted } from '../../tree/display.ts';
import { Kind, Namespace, NONE } from '../../tree/layout.ts';
import { elementName } from '../../tree/names.ts';
import { recentAttributeName, unrepeatedAttributes } from '../../tree/output/attributes.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Visitor } from '../../tree/walk.ts';
import { ANY_VALUE, ID_PREFIX, judgedValue, lacksPrefix, ruleFor } from '../safe/attributes.ts';
import { isInertElement } from '../safe/elements.ts';
import { seenDisplay } from '../seen.ts';
import { fitsIn, IN_TABLE } from './nesting.ts';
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
  private readonly links: boolean;
  private readonly endings: Ending[] = [];

  constructor(tree: Tree, output: Output, { trusted, links }: SafetyOptions) {
    this.tree = tree;
    this.output = output;
    this.trusted = trusted === true;
    this.links = links !== false;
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
    if (this.allows(id, name) && fitsIn(this.output.place, tag, namespace)) return this.open(id, name, tag);
    return flagsOf(PAGE_PARTS, tree.htmlTag(id)) ? this.unwrap() : this.replace(id);
  }

  leave(_element: number): void {
    const ending = this.endings.pop();
    if (ending === Ending.Close) this.output.close();
    else if (ending === Ending.Space) this.output.text(' ');
  }

  protected allows(element: number, name: string): boolean {
    const tag = this.tree.htmlTag(element);
    if (!this.links && name === 'a') return false;
    if (!this.trusted) return isInertElement(this.tree.tag(element), name, this.tree.namespace(element));
    // Nothing ends a <plaintext>, and <listing> is an old name of <pre>.
    return tag !== Tag.plaintext && tag !== Tag.listing && !flagsOf(PAGE_PARTS, tag);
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
    this.endings.push(Ending.Close);
    return true;
  }

  private copyAttributes(element: number, name: string): void {
    const { tree, output } = this;
    const end = tree.contentStart(element);
    const counted = unrepeatedAttributes(tree, element, end);
    for (let id = element + 1; id < end; id++) {
      if (counted?.has(id) === false) continue;
      const attributeName = recentAttributeName(tree, id);
      const kept = this.kept(id, attributeName, name);
      if (kept === true) output.attributeNode(attributeName, id, '');
      else if (kept === PREFIXED) output.attributeNode(attributeName, id, this.idPrefix);
      else if (kept !== false) output.attribute(attributeName, kept);
    }
  }

  protected unwrap(ending = Ending.Nothing): boolean {
    this.endings.push(ending);
    return true;
  }

  /** Puts in an element's place the plainest thing that reads the same. */
  protected replace(element: number): boolean {
    const { tree, output } = this;
    const display = seenDisplay(tree, element);
    if (display === Display.None) return false;
    if (output.place.within & IN_TABLE && tree.firstChild(element) === NONE) return false;
    const tag = tree.htmlTag(element);
    const canBeBlock = tag !== Tag.none && fitsIn(output.place, Tag.div, Namespace.Html);
    if (canBeBlock && isPreformatted(tag)) return this.open(element, 'pre', Tag.pre);
    if (display === Display.Inline) return this.unwrap();
    if (canBeBlock && display !== Display.Box) return this.open(element, 'div', Tag.div);
    output.text(' ');
    return tree.firstChild(element) !== NONE && this.unwrap(Ending.Space);
  }
}
