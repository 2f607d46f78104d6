import {
  END,
  elementHead,
  HEAD,
  IMPLIED,
  KIND_AND_NAME_MASK,
  KIND_MASK,
  Kind,
  LITERAL,
  NAMESPACE_MASK,
  NONE,
  PARENT,
  ROOT,
  ROW,
  SPLIT,
  START,
  STOP,
} from './layout.ts';
import { type Links, NO_LINK } from './links.ts';
import { Tag } from './tags.ts';
import type { TreeParts } from './tree.ts';
import type { TreeWriter } from './writer.ts';

const HTML_NAME_MASK = KIND_AND_NAME_MASK | NAMESPACE_MASK;

/** Copies linked rows into document order. Neighbouring texts are joined, and template contents go last. */
export function renumber(writer: TreeWriter, links: Links): Pick<TreeParts, 'rows' | 'literals' | 'templateContents'> {
  links.catchUp();
  const copier = new Copier(writer, links);
  copier.copyChildren(ROOT, copier.copyNode(ROOT, NONE));
  const templateContents = new Map<number, number>();
  // Templates within templates join this list while it is read.
  for (const [original, template] of copier.templates) {
    const fragment = copier.addFragment();
    templateContents.set(template, fragment);
    copier.copyChildren(original, fragment);
  }
  return { rows: copier.rows.subarray(0, copier.count * ROW), literals: copier.literals, templateContents };
}

class Copier {
  readonly rows: Int32Array;
  count = 0;
  readonly literals = new Map<number, string>();
  readonly templates: [original: number, copy: number][] = [];
  private readonly writer: TreeWriter;
  private readonly links: Links;

  constructor(writer: TreeWriter, links: Links) {
    this.writer = writer;
    this.links = links;
    this.rows = new Int32Array((writer.count + writer.templateCount) * ROW);
  }

  copyChildren(originalRoot: number, copiedRoot: number): void {
    const { links, rows, writer } = this;
    let originalParent = originalRoot;
    let parent = copiedRoot;
    let original = links.firstChild(originalRoot);
    for (;;) {
      if (original === NO_LINK) {
        rows[parent * ROW + END] = this.count;
        if (parent === copiedRoot) return;
        original = links.nextSibling(originalParent);
        originalParent = writer.field(originalParent, PARENT);
        parent = rows[parent * ROW + PARENT];
      } else if (this.isText(original)) {
        original = this.copyTexts(original, parent);
      } else {
        parent = this.copyNode(original, parent);
        originalParent = original;
        const isTemplate = (writer.field(original, HEAD) & HTML_NAME_MASK) === elementHead(Tag.template);
        if (isTemplate) this.templates.push([original, parent]);
        original = isTemplate ? NO_LINK : links.firstChild(original);
      }
    }
  }

  copyNode(original: number, parent: number): number {
    const { writer } = this;
    const copy = this.copyRow(original, parent);
    for (let id = original + 1; id < writer.count && writer.isAttributeOf(id, original); id++) this.copyRow(id, copy);
    if (writer.lateAttributes) {
      for (const id of writer.lateAttributes.get(original) ?? []) this.copyRow(id, copy);
    }
    return copy;
  }

  addFragment(): number {
    this.rows[this.count * ROW + HEAD] = Kind.Fragment | IMPLIED;
    this.rows[this.count * ROW + PARENT] = NONE;
    return this.count++;
  }

  /** Copies a run of texts as one, and returns the sibling after it. */
  private copyTexts(first: number, parent: number): number {
    const { links, writer } = this;
    let next = links.nextSibling(first);
    for (; next !== NO_LINK && this.isText(next); next = links.nextSibling(next)) writer.joinText(first, next);
    const copy = this.copyRow(first, parent);
    if (writer.field(first, HEAD) & LITERAL) this.literals.set(copy, writer.literals.get(first) as string);
    return next;
  }

  private isText(original: number): boolean {
    return (this.writer.field(original, HEAD) & KIND_MASK) === Kind.Text;
  }

  private copyRow(original: number, parent: number): number {
    const id = this.count++;
    const { rows } = this;
    const from = this.writer.rows;
    rows[id * ROW + HEAD] = from[original * ROW + HEAD];
    rows[id * ROW + PARENT] = parent;
    rows[id * ROW + END] = id + 1;
    rows[id * ROW + START] = from[original * ROW + START];
    rows[id * ROW + STOP] = from[original * ROW + STOP];
    rows[id * ROW + SPLIT] = from[original * ROW + SPLIT];
    return id;
  }
}
