// https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements
//
// The standard answers its questions by walking down the stack, which is quadratic on deep pages. Here
// each entry knows the level of the nearest boundary of each kind, and each name knows its topmost
// entry, so an answer is one comparison of levels.
import { tooManyOpen } from '../../base/limits.ts';
import { Namespace, NONE } from '../../tree/layout.ts';
import { entriesByTag, Tag } from '../../tree/tags.ts';
import type { TreeWriter } from '../../tree/writer.ts';
import { END_TAG_IMPLIED, FOREIGN, OPEN_TO_LIST_ITEMS, SCOPE_BOUNDARY, SPECIAL } from './categories.ts';
import type { FormattingEntry } from './formatting.ts';

export class OpenElement {
  node = NONE;
  /** The element's tag in any namespace. */
  name: number = Tag.none;
  /** `Tag.none` for SVG and MathML elements. */
  tag: number = Tag.none;
  namespace = Namespace.Html;
  categories = 0;
  isOpen = false;
  isKept = false;
  below: OpenElement = this;
  above: OpenElement | null = null;
  sameNameBelow: OpenElement | null = null;
  formatting: FormattingEntry | null = null;
  /** Never falls going up the stack. A formatting element that was moved shares that of the entry below. */
  level = 0;
  // The levels of the nearest entries of four kinds, this one included.
  scopeLevel = 0;
  specialLevel = 0;
  listItemLevel = 0;
  htmlLevel = 0;

  standFor(node: number, name: number, namespace: Namespace, categories: number): this {
    this.node = node;
    this.name = name;
    this.tag = namespace === Namespace.Html ? name : Tag.none;
    this.namespace = namespace;
    this.categories = categories;
    return this;
  }

  /** Keeps the entry from being used again once it is popped. */
  keep(): this {
    this.isKept = true;
    return this;
  }

  placeOn(below: OpenElement, level: number): void {
    const { categories } = this;
    this.below = below;
    below.above = this;
    this.level = level;
    this.scopeLevel = categories & SCOPE_BOUNDARY ? level : below.scopeLevel;
    this.specialLevel = categories & SPECIAL ? level : below.specialLevel;
    this.listItemLevel = (categories & (SPECIAL | OPEN_TO_LIST_ITEMS)) === SPECIAL ? level : below.listItemLevel;
    this.htmlLevel = categories & FOREIGN ? below.htmlLevel : level;
  }
}

export class OpenElements {
  /** The document, below the html element. It is never popped. */
  readonly bottom: OpenElement;
  current: OpenElement;
  depth = 0;
  /** The offset at which the markup of an element that is popped now stops. */
  position = 0;
  private readonly writer: TreeWriter;
  /** By tag. An entry that was taken from the middle of the stack stays in its chain until it is met. */
  private readonly topmostHtml = entriesByTag<OpenElement>();
  private foreignEntries: (OpenElement | null)[] | undefined = undefined;

  constructor(writer: TreeWriter, root: number) {
    this.writer = writer;
    this.bottom = this.current = new OpenElement().standFor(root, Tag.none, Namespace.Html, SPECIAL | SCOPE_BOUNDARY);
  }

  /** Makes room for the names of the page's own, up to `tag`. */
  admit(tag: number): void {
    while (this.topmostHtml.length <= tag) {
      this.topmostHtml.push(null);
      this.foreignEntries?.push(null);
    }
  }

  push(node: number, name: number, namespace: Namespace, categories: number): OpenElement {
    // The entry that was last popped from this place is used again, unless something still points to it.
    const spare = this.current.above;
    const element = spare !== null && spare.formatting === null && !spare.isKept ? spare : this.newEntry();
    element.standFor(node, name, namespace, categories).isOpen = true;
    const topmost = categories & FOREIGN ? this.topmostForeign : this.topmostHtml;
    element.sameNameBelow = topmost[name];
    topmost[name] = element;
    element.placeOn(this.current, this.current.level + 1);
    this.current = element;
    this.depth++;
    return element;
  }

  pop(): void {
    const element = this.current;
    const topmost = element.categories & FOREIGN ? this.topmostForeign : this.topmostHtml;
    topmost[element.name] = element.sameNameBelow;
    element.isOpen = false;
    this.current = element.below;
    this.depth--;
    this.writer.close(element.node, this.position);
  }

  popThrough(element: OpenElement): void {
    while (element.isOpen) this.pop();
  }

  popAbove(element: OpenElement): void {
    while (this.current !== element) this.pop();
  }

  /** "Generate implied end tags". */
  popImplied(except: number = NONE): void {
    while (this.current.categories & END_TAG_IMPLIED && this.current.tag !== except) this.pop();
  }

  /** Takes an entry from anywhere in the stack. The elements above it stay open, and inside it. */
  remove(element: OpenElement): void {
    if (element === this.current) {
      this.pop();
      return;
    }
    this.unlink(element);
    this.writer.closeEarly(element.node, this.position);
    for (let entry = element.below; entry !== this.current; entry = entry.above as OpenElement) {
      const above = entry.above as OpenElement;
      above.placeOn(entry, above.level);
    }
  }

  /** Takes out an entry that is neither the current one nor special, and leaves its node as it is. */
  unlink(element: OpenElement): void {
    const above = element.above as OpenElement;
    above.below = element.below;
    element.below.above = above;
    element.isOpen = false;
    this.depth--;
  }

  /** Moves a formatting element up, past no other of its name, to just above `block`. */
  moveAbove(element: OpenElement, block: OpenElement): void {
    this.unlink(element);
    element.isOpen = true;
    this.depth++;
    element.above = block.above;
    if (block === this.current) this.current = element;
    else (block.above as OpenElement).below = element;
    element.placeOn(block, block.level);
  }

  /** The topmost open HTML element with this tag. */
  find(tag: number): OpenElement | null {
    return topmostOpen(this.topmostHtml, tag);
  }

  findAny(tags: readonly number[]): OpenElement | null {
    let topmost: OpenElement | null = null;
    for (const tag of tags) {
      const element = this.find(tag);
      if (element && (!topmost || element.level > topmost.level)) topmost = element;
    }
    return topmost;
  }

  /** The topmost SVG or MathML element with this tag that has no HTML element above it. */
  findForeign(tag: number): OpenElement | null {
    const element = topmostOpen(this.topmostForeign, tag);
    return element && element.level > this.current.htmlLevel ? element : null;
  }

  isInScope(element: OpenElement): boolean {
    return element.level >= this.current.scopeLevel;
  }

  inScope(tag: number): OpenElement | null {
    const element = this.find(tag);
    return element && this.isInScope(element) ? element : null;
  }

  paragraphInButtonScope(): OpenElement | null {
    const paragraph = this.inScope(Tag.p);
    return paragraph && !this.hasAbove(paragraph, Tag.button) ? paragraph : null;
  }

  itemInListScope(): OpenElement | null {
    const item = this.inScope(Tag.li);
    return item && !this.hasAbove(item, Tag.ul) && !this.hasAbove(item, Tag.ol) ? item : null;
  }

  /** Hands back an element from `find` or `findAny` if it is in table scope. */
  inTableScope(element: OpenElement | null): OpenElement | null {
    return element && !this.hasAbove(element, Tag.table) && !this.hasAbove(element, Tag.template) ? element : null;
  }

  /** Made on first use, as most fragments have no SVG or MathML. */
  private get topmostForeign(): (OpenElement | null)[] {
    this.foreignEntries ??= this.topmostHtml.slice().fill(null);
    return this.foreignEntries;
  }

  private newEntry(): OpenElement {
    const { open } = this.writer.limit;
    if (this.depth >= open) throw tooManyOpen(open);
    return new OpenElement();
  }

  private hasAbove(element: OpenElement, tag: number): boolean {
    const other = this.find(tag);
    return other !== null && other.level > element.level;
  }
}

const topmostOpen = (topmost: (OpenElement | null)[], tag: number): OpenElement | null => {
  let element = topmost[tag];
  while (element !== null && !element.isOpen) element = topmost[tag] = element.sameNameBelow;
  return element;
};
