import { attributeName, attributesOf, attributeValue } from '../../tree/attributes.ts';
import { Display, displayOf, isPreformatted } from '../../tree/display.ts';
import { Kind, Namespace, NONE } from '../../tree/layout.ts';
import { elementName } from '../../tree/names.ts';
import { attributeMarkup } from '../../tree/serialize.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Visitor } from '../../tree/walk.ts';
import { areTagsAsWritten, isTextAsWritten, isUsuallyQuoted, nameAsWritten, valueAsWritten } from '../as-written.ts';
import { ID_PREFIX, inertValue } from '../safe/attributes.ts';
import { isInertElement } from '../safe/elements.ts';
import { fitsIn, IN_TABLE } from './nesting.ts';
import { Layout, type Output } from './output.ts';

export interface SafetyOptions {
  /** Keep what can run, submit or embed something, and all attributes. Only for markup that you wrote yourself. */
  trusted?: boolean;
  /** `false` leaves only the content of links, for output that goes inside a link. */
  links?: boolean;
}

const MOST_COMPARED = 12;
const PAGE_PARTS = tagTable([1, 'body frame frameset head html']);

/** What is left to do at the end of an element. */
enum Ending {
  Nothing,
  Close,
  CloseAsWritten,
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
  /** Whether `attributes` last gave one piece of the source, from right after the tag's name. */
  private areAttributesAsWritten = true;

  constructor(tree: Tree, output: Output, { trusted, links }: SafetyOptions) {
    this.tree = tree;
    this.output = output;
    this.trusted = trusted === true;
    this.links = links !== false;
  }

  enter(id: number): boolean {
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Text) {
      if (isTextAsWritten(tree, id)) this.output.textAsWritten(tree.start(id), tree.stop(id));
      else this.output.text(this.textOf(id));
    }
    if (kind !== Kind.Element) return false;
    const tag = tree.tag(id);
    const name = elementName(tree, id);
    const namespace = tree.namespace(id);
    if (this.allows(id, name) && fitsIn(this.output.place, tag, namespace)) return this.open(id, name, tag);
    return flagsOf(PAGE_PARTS, tree.htmlTag(id)) ? this.unwrap() : this.replace(id);
  }

  leave(element: number): void {
    const { tree } = this;
    const ending = this.endings.pop();
    if (ending === Ending.Close) this.output.close();
    else if (ending === Ending.CloseAsWritten) {
      this.output.closeAsWritten(tree.start(element), tree.split(element), tree.stop(element));
    } else if (ending === Ending.Space) this.output.text(' ');
  }

  protected allows(element: number, name: string): boolean {
    const tag = this.tree.htmlTag(element);
    if (!this.links && name === 'a') return false;
    if (!this.trusted) return isInertElement(this.tree.tag(element), name, this.tree.namespace(element));
    // Nothing ends a <plaintext>, and <listing> is an old name of <pre>.
    return tag !== Tag.plaintext && tag !== Tag.listing && !flagsOf(PAGE_PARTS, tag);
  }

  protected textOf(text: number): string {
    return textValue(this.tree, text);
  }

  /** The value to write for an attribute, or `null` for none. */
  protected value(name: string, value: string, elementName: string, namespace: Namespace): string | null {
    return this.trusted ? value : inertValue(name, value, elementName, namespace, this.idPrefix);
  }

  protected keepsAttribute(_attribute: number): boolean {
    return true;
  }

  protected layout(_element: number, _tag: Tag): Layout {
    return Layout.Inline;
  }

  protected attributes(element: number, elementName: string): string {
    const { tree } = this;
    this.areAttributesAsWritten = true;
    if (!tree.hasAttributes(element)) return '';
    const end = tree.contentStart(element);
    const namespace = tree.namespace(element);
    const firsts = mayRepeat(tree, element + 1, end) ? attributesOf(tree, element) : null;
    let markup = '';
    // What is kept as written, and not yet in `markup`.
    let from = tree.start(element) + '<'.length + elementName.length;
    let to = from;
    for (let id = element + 1; id < end; id++) {
      const writtenName = namespace === Namespace.Html ? nameAsWritten(tree, id) : null;
      const name = writtenName ?? attributeName(tree, id);
      if ((firsts !== null && firsts.get(name) !== id) || !this.keepsAttribute(id)) continue;
      const written = valueAsWritten(tree, id);
      const value = this.value(name, written ?? attributeValue(tree, id), elementName, namespace);
      if (value === null) continue;
      const isAsWritten = value === written && writtenName !== null && isUsuallyQuoted(tree, id, name);
      if (!isAsWritten || tree.start(id) !== to + ' '.length) {
        this.areAttributesAsWritten = false;
        markup += tree.source.view.slice(from, to);
        from = to = tree.start(id) - ' '.length;
      }
      if (isAsWritten) to = tree.stop(id) + '"'.length;
      else markup += ` ${attributeMarkup(name, value)}`;
    }
    return markup + tree.source.view.slice(from, to);
  }

  protected open(element: number, name: string, tag: Tag): boolean {
    const namespace = this.tree.namespace(element);
    const attributes = this.attributes(element, name);
    this.output.open(name, tag, namespace, attributes, this.layout(element, tag));
    const isAsWritten = this.areAttributesAsWritten && areTagsAsWritten(this.tree, element, name, attributes.length);
    this.endings.push(isAsWritten ? Ending.CloseAsWritten : Ending.Close);
    return true;
  }

  protected unwrap(ending = Ending.Nothing): boolean {
    this.endings.push(ending);
    return true;
  }

  /** Puts in an element's place the plainest thing that reads the same. */
  protected replace(element: number): boolean {
    const { tree, output } = this;
    const display = displayOf(tree, element);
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

/** Attributes of the same name have the same head. Many are not compared, as that would be quadratic. */
function mayRepeat(tree: Tree, first: number, end: number): boolean {
  if (end - first > MOST_COMPARED) return true;
  for (let id = first + 1; id < end; id++) {
    for (let earlier = first; earlier < id; earlier++) if (tree.head(earlier) === tree.head(id)) return true;
  }
  return false;
}
