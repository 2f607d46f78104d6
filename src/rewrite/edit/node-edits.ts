import { escapeText } from '../../base/escape.ts';
import { keepShape } from '../../base/shapes.ts';
import { skipNewline } from '../../html/builder/whitespace.ts';
import { Kind, Namespace, NONE } from '../../tree/layout.ts';
import { elementName } from '../../tree/names.ts';
import { skipsNewline } from '../../tree/serialize.ts';
import { hasEndTag, startTagStop, tagNameStop } from '../../tree/spans.ts';
import { isVoid, Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';
import { type AttributeEdit, editAttributes } from './attribute-edits.ts';
import { Draft, inCdata } from './draft.ts';
import { isChildless, isCopy, isFormatting } from './elements.ts';
import { checkedTag, copiedAttributes, holdsOnlyText, isInSelectedContent } from './new-tags.ts';

export type Tags = [start: string, end: string];

/** All that is to be done to one node. The strings are markup. */
export class NodeEdit {
  before = '';
  prepend = '';
  content: string | null = null;
  append = '';
  after = '';
  isRemoved = false;
  isUnwrapped = false;
  attributes: AttributeEdit[] | null = null;
  /** The element's new name, or ''. */
  name = '';
  /** For the renamed copy of a misnested element, the one whose start tag it shares. */
  original = NONE;
  /** The tags of new elements around the node, and around its content. */
  wrapper: Tags | null = null;
  innerWrapper: Tags | null = null;
}

/** By id. A Map would take several times as long to fill on a large page, and cannot hold as many. */
export type NodeEdits = (NodeEdit | undefined)[];

export function applyNodeEdits(draft: Draft, edits: NodeEdits): void {
  new NodeEditor(draft, edits).run();
}

/** Turns edits into splices, in the order of the tree, which is the order of those that fall on one place. */
class NodeEditor {
  private readonly draft: Draft;
  private readonly tree: Tree;
  private readonly edits: NodeEdits;
  /** Elements that need no end tag any more, and elements in which none does. */
  private readonly closed = new Set<number>();
  private readonly closedWithin = new Set<number>();

  constructor(draft: Draft, edits: NodeEdits) {
    this.draft = draft;
    this.tree = draft.tree;
    this.edits = edits;
  }

  run(): void {
    const { tree } = this;
    const open: number[] = [];
    const leaveBefore = (id: number) => {
      while (open.length > 0 && tree.end(open.at(-1) as number) <= id) this.leave(open.pop() as number);
    };
    for (let id = 0; id < this.edits.length; id++) {
      if (this.edits[id] === undefined) continue;
      leaveBefore(id);
      if (this.draft.isGone[id]) continue;
      this.enter(id);
      open.push(id);
    }
    leaveBefore(tree.size);
  }

  private enter(id: number): void {
    const { tree, draft } = this;
    const edit = this.edits[id] as NodeEdit;
    addWrappers(edit);
    if (tree.kind(id) === Kind.Text) {
      this.editText(id, edit);
      return;
    }
    const start = this.start(id);
    if (edit.isUnwrapped) edit.name = '';
    const losesTag = edit.isRemoved || edit.isUnwrapped || edit.name !== '';
    if (edit.before !== '' || (losesTag && !this.isFollowedAlike(id, edit)))
      this.insert(start, this.endTagsBefore(id) + edit.before);
    if (edit.isRemoved) {
      draft.splices.inText(start, this.stop(id), '');
      draft.isGone.fill(1, id, tree.end(id));
      return;
    }
    if (!edit.isUnwrapped && (edit.attributes || edit.name !== '')) this.editStartTag(id, edit);
    if (!losesTag && edit.content === null && edit.prepend === '') return;
    const contentStart = this.contentStart(id);
    const content =
      edit.content ?? (edit.isUnwrapped ? this.unwrappedText(id) : losesTag ? this.escapedRawText(id) : null);
    if (edit.isUnwrapped) draft.splices.inText(start, contentStart, '');
    const isNewlineLost =
      /^[\r\n]/.test(edit.prepend || (content ?? '')) &&
      edit.name === '' &&
      skipsNewline(tree.htmlTag(id)) &&
      contentStart === startTagStop(tree, id);
    this.insert(contentStart, (isNewlineLost ? '\n' : '') + edit.prepend);
    if (content === null) return;
    draft.splices.inText(contentStart, this.contentStop(id), content);
    draft.isGone.fill(1, tree.contentStart(id), tree.end(id));
    this.closedWithin.add(id);
  }

  private editStartTag(id: number, { attributes, name, original, before }: NodeEdit): void {
    const { tree, draft } = this;
    const added = attributes ? editAttributes(draft, id, attributes) : '';
    const contentStart = this.contentStart(id);
    // A new <pre> would swallow the first line break of the content.
    const lineBreak = name !== '' && skipsNewline(checkedTag(name)) ? '\n' : '';
    if (tree.isImplied(id)) {
      if ((name === '' && added === '') || isInSelectedContent(tree, id)) return;
      const rest = original === NONE ? added : copiedAttributes(tree, id, this.edits[original]?.attributes);
      const isLast = tree.tag(id) === Tag.body && tree.start(id) === tree.source.length;
      const endTags = name !== '' || before !== '' ? '' : isLast ? this.endTagsOfHead() : this.endTagsBefore(id);
      this.insert(contentStart, `${endTags}<${name || elementName(tree, id)}${rest}>${lineBreak}`);
    } else if (name !== '') {
      draft.splices.verbatim(tree.start(id), tagNameStop(tree, id), `<${name}`);
      draft.splices.inText(startTagStop(tree, id), contentStart, lineBreak);
    }
  }

  /** The new end tag may not close all that the old one did, nor be implied where that was. */
  private replaceEndTag(id: number, { name, append }: NodeEdit): void {
    const { tree } = this;
    const isHtml = tree.namespace(id) === Namespace.Html;
    const hasNone = isHtml ? isVoid(checkedTag(name)) : isChildless(tree, id);
    const holder = tree.contentOf(id);
    const endTags = this.closedWithin.has(id) ? '' : this.endTags(tree.end(holder) - 1, holder);
    this.insert(this.contentStop(id), endTags + append + (hasNone ? '' : `</${name}>`));
    this.draft.splices.inText(tree.split(id), tree.stop(id), '');
    this.closedWithin.add(id);
    this.closed.add(id);
  }

  private leave(id: number): void {
    const { tree } = this;
    const edit = this.edits[id] as NodeEdit;
    if (tree.kind(id) === Kind.Text) return;
    const isOpen = tree.kind(id) === Kind.Element && !hasEndTag(tree, id);
    if (!edit.isRemoved && edit.name !== '') this.replaceEndTag(id, edit);
    else if (!edit.isRemoved && (edit.append !== '' || edit.isUnwrapped || (isOpen && edit.after !== ''))) {
      const ownEndTag = isOpen && edit.after !== '' && !edit.isUnwrapped ? this.endTag(id) : '';
      const holder = tree.contentOf(id);
      const endTags = this.closedWithin.has(id) ? '' : this.endTags(tree.end(holder) - 1, holder);
      this.insert(this.contentStop(id), endTags + edit.append + ownEndTag);
      this.closedWithin.add(id);
      if (edit.isUnwrapped) this.draft.splices.inText(tree.split(id), tree.stop(id), '');
    }
    if (edit.isRemoved || edit.isUnwrapped || edit.after !== '') this.closed.add(id);
    if (edit.after === '') return;
    this.insert(
      edit.isRemoved
        ? this.stop(id)
        : isOpen
          ? this.contentStop(id)
          : this.draft.rescan.beforeUnfinished(tree.stop(id)),
      edit.after,
    );
  }

  private editText(id: number, { before, content, after, isRemoved }: NodeEdit): void {
    const { draft } = this;
    const ranges = draft.rescan.rangesOf(id);
    if (ranges.length === 0) return;
    const isForeign = this.tree.namespace(this.tree.parent(id)) !== Namespace.Html;
    const outside = (markup: string, isRaw: boolean) => (markup && isRaw && isForeign ? inCdata(markup) : markup);
    const last = ranges[ranges.length - 1];
    this.insert(ranges[0].start, outside(before, ranges[0].isRaw));
    if (isRemoved || content !== null) {
      draft.changeText(
        id,
        [{ start: 0, stop: Number.POSITIVE_INFINITY, markup: isRemoved ? '' : (content ?? '') }],
        true,
      );
      draft.isGone[id] = 1;
    }
    this.insert(draft.rescan.beforeUnfinished(last.stop), outside(after, last.isRaw));
  }

  private insert(at: number, markup: string): void {
    this.draft.splices.inText(at, at, markup);
  }

  /** What was text in an element like `<script>` or `<textarea>` has to stay text without it. `null` for others. */
  private unwrappedText(element: number): string | null {
    const { tree } = this;
    const namespace = tree.namespace(element);
    if (namespace === Namespace.Html) return this.escapedRawText(element);
    let isBoundary = namespace !== tree.namespace(tree.parent(element));
    for (let child = tree.firstChild(element); child !== NONE; child = tree.nextSibling(child)) {
      isBoundary ||= tree.kind(child) === Kind.Element && tree.namespace(child) !== namespace;
    }
    if (!isBoundary) return null;
    throw this.draft.refusal(element, 'cannot be unwrapped, as its content would be read in another namespace');
  }

  private escapedRawText(element: number): string | null {
    return holdsOnlyText(this.tree, element) ? escapeText(textContent(this.tree, element)) : null;
  }

  private start(node: number): number {
    const { tree } = this;
    let id = node;
    while (isCopy(tree, id)) {
      if (tree.firstChild(id) === NONE) return tree.split(id);
      id = tree.firstChild(id);
    }
    return tree.start(id);
  }

  private contentStart(element: number): number {
    const { tree } = this;
    if (tree.isImplied(element)) return this.draft.rescan.beforeUnfinished(this.start(element));
    const stop = startTagStop(tree, element);
    return skipsNewline(tree.htmlTag(element)) ? skipNewline(tree.source, stop, tree.split(element)) : stop;
  }

  private contentStop(element: number): number {
    return Math.max(this.contentStart(element), this.draft.rescan.beforeUnfinished(this.tree.split(element)));
  }

  /** Descendants can outlast an element, as those of `<form><div></form>` do. */
  private stop(node: number): number {
    const { tree } = this;
    let stop = tree.stop(node);
    for (let id = node + 1; id < tree.end(node); id++) {
      if (tree.kind(id) !== Kind.Attribute) stop = Math.max(stop, tree.stop(id));
    }
    return stop;
  }

  /** Whether the next tag will close all that a removed element's start tag did, as in `<li>a<li>b<li>c`. */
  private isFollowedAlike(id: number, { isRemoved, after }: NodeEdit): boolean {
    const { tree } = this;
    const next = tree.nextSibling(id);
    if (!isRemoved || after !== '' || next === NONE || this.edits[next] !== undefined) return false;
    return tree.head(next) === tree.head(id) && tree.start(next) === tree.stop(id);
  }

  /** The end tags of the elements that this one's start tag closes. */
  private endTagsBefore(id: number): string {
    return this.endTags(id - 1, this.tree.parent(id), this.tree.start(id));
  }

  /** For a page that ends within a `<template>`, `<title>` or the like before it has a body. */
  private endTagsOfHead(): string {
    const { tree } = this;
    const open: number[] = [];
    for (let id = 0; id < tree.size; id++) {
      const isEnclosing = tree.htmlTag(id) === Tag.template || holdsOnlyText(tree, id);
      if (isEnclosing && !hasEndTag(tree, id) && !this.closed.has(id)) open.push(id);
    }
    return open
      .sort((a, b) => tree.start(b) - tree.start(a))
      .map((id) => this.endTag(id))
      .join('');
  }

  /** The missing end tags from a node up to `ancestor`; of those that stop at `offset`, if that is given. */
  private endTags(last: number, ancestor: number, offset?: number): string {
    const { tree } = this;
    let tags = '';
    for (let id = last; id > ancestor; id = tree.parent(id)) {
      if (tree.kind(id) !== Kind.Element) continue;
      const isClosed = hasEndTag(tree, id) || this.closed.has(id) || (offset ?? tree.stop(id)) !== tree.stop(id);
      if (isClosed || this.closedWithin.has(id)) tags = '';
      // Formatting is meant to go on, and the parser opens it again by itself.
      if (!isClosed && !isFormatting(tree, id)) tags += this.endTag(id);
    }
    return tags;
  }

  private endTag(element: number): string {
    const { tree } = this;
    const hasNone = (tree.isImplied(element) && !isCopy(tree, element)) || tree.htmlTag(element) === Tag.plaintext;
    return hasNone || isChildless(tree, element) ? '' : `</${elementName(tree, element)}>`;
  }
}

/** Wrappers lie inside what is inserted beside a node, and outside what is inserted into it. */
function addWrappers(edit: NodeEdit): void {
  const { wrapper, innerWrapper } = edit;
  if (wrapper && !edit.isRemoved) [edit.before, edit.after] = [edit.before + wrapper[0], wrapper[1] + edit.after];
  if (innerWrapper) [edit.prepend, edit.append] = [innerWrapper[0] + edit.prepend, edit.append + innerWrapper[1]];
}

keepShape(new NodeEdit(), new NodeEditor(new Draft(IDLE_TREE, {}), []));
