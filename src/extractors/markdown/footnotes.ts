// A footnote is a numbered link, raised or marked as a reference, to a note further down the page.
import { AttributeKey, attributeValue, findAttribute, getAttribute } from '../../tree/attributes.ts';
import { isHidden } from '../../tree/display.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';

const [CLASS, ID, ROLE] = ['class', 'id', 'role'].map((name) => new AttributeKey(name));
const LABEL = /^\s*\[?([a-z]?\d{1,4}|[a-z])\]?\s*$/;
const BACK = /^(?:[\s^↑↩]|\p{Variation_Selector})+\d?$/u;
/** The most nodes and attributes in a reference. */
const LARGEST_REFERENCE = 24;
const ANCESTORS_SEARCHED = 8;

export class Footnotes {
  /** The label of each note that has been referred to, by its element. */
  readonly labels = new Map<number, string>();
  isEmpty = true;
  private readonly tree: Tree;
  private readonly root: number;
  private readonly taken = new Set<string>();
  private notesById: Map<string, number> | undefined = undefined;

  constructor(tree: Tree, root: number) {
    this.tree = tree;
    this.root = root;
  }

  /** The label of the note that a link to a fragment refers to, if it does. */
  labelFor(link: number, href: number): string | null {
    const { tree } = this;
    const hasTarget = tree.stop(href) - tree.split(href) > 1;
    if (!hasTarget || tree.end(link) - link > LARGEST_REFERENCE || !this.isRaised(link)) return null;
    const shown = LABEL.exec(textContent(tree, link))?.[1];
    if (shown === undefined) return null;
    this.notesById ??= this.findNotes();
    const note = this.notesById.get(attributeValue(tree, href).slice(1));
    if (note === undefined || note < link) return null;
    const label = this.labels.get(note) ?? (this.taken.has(shown) ? `${shown}-${this.taken.size}` : shown);
    this.taken.add(label);
    this.labels.set(note, label);
    this.isEmpty = false;
    return label;
  }

  /** For a link to a fragment within a note. A renderer adds its own way back. */
  leadsBack(link: number, href: number): boolean {
    const { tree } = this;
    if (tree.end(link) - link > LARGEST_REFERENCE) return false;
    const isNamed =
      /^#(?:cite_ref|.*fnref)/.test(attributeValue(tree, href)) || getAttribute(tree, link, ROLE) === 'doc-backlink';
    return isNamed || BACK.test(textContent(tree, link));
  }

  private isRaised(link: number): boolean {
    const { tree } = this;
    if (tree.htmlTag(tree.parent(link)) === Tag.sup || tree.htmlTag(tree.contentStart(link)) === Tag.sup) return true;
    return /footnote|noteref/.test(`${getAttribute(tree, link, ROLE)} ${getAttribute(tree, link, CLASS)}`);
  }

  private findNotes(): Map<string, number> {
    const { tree, root } = this;
    const notes = new Map<string, number>();
    for (let id = root + 1; id < tree.end(root); id++) {
      const name = tree.kind(id) === Kind.Element ? findAttribute(tree, id, ID) : NONE;
      if (name !== NONE && this.isNote(id)) notes.set(attributeValue(tree, name), id);
    }
    return notes;
  }

  private isNote(element: number): boolean {
    const { tree } = this;
    const tag = tree.htmlTag(element);
    const isBox = tag === Tag.aside || tag === Tag.div || tag === Tag.p;
    if (
      tag !== Tag.li &&
      !(isBox && /(?:^|\s)footnote(?:-definition)?(?:\s|$)/.test(getAttribute(tree, element, CLASS) ?? ''))
    )
      return false;
    for (let id = element, count = 0; id > this.root && count < ANCESTORS_SEARCHED; id = tree.parent(id), count++) {
      if (isHidden(tree, id)) return false;
    }
    return true;
  }
}
