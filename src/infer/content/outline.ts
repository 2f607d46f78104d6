// One walk cuts a page into blocks of text, and measures them and the elements around them.
import { keepShape } from '../../base/shapes.ts';
import { AttributeKey, findAttribute, getAttribute } from '../../tree/attributes.ts';
import { Display, displayOf } from '../../tree/display.ts';
import { Kind, LITERAL, NONE, ROOT } from '../../tree/layout.ts';
import { walkShown } from '../../tree/shown.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';
import type { Visitor } from '../../tree/walk.ts';
import { afterBlanks } from '../../tree/word-scans.ts';
import { isOwnAnchor } from '../anchors.ts';
import { isDataTable } from '../data-tables.ts';
import { Folded } from './folded.ts';
import { measureText, TextMeasures } from './measures.ts';

/** The kinds of element that a text can be in, as bits. */
export enum Within {
  Link = 1,
  Heading = 2,
  Navigation = 4,
  Main = 8,
  Article = 16,
  Control = 32,
  Item = 64,
  Figure = 128,
  Quote = 256,
}
const WITHIN = tagTable(
  [Within.Heading, 'h1 h2 h3 h4 h5 h6'],
  [Within.Navigation, 'aside dialog footer nav'],
  [Within.Main, 'main'],
  [Within.Article, 'article'],
  [Within.Control, 'button label select textarea'],
  [Within.Item, 'dd dt li'],
  [Within.Figure, 'figure'],
  [Within.Quote, 'blockquote'],
);
const [CLASS, HREF] = ['class', 'href'].map((name) => new AttributeKey(name));
/** The most nodes and attributes in a heading's link to itself. */
const LARGEST_PERMALINK = 32;
/** A block with this many characters outside links counts as prose. */
export const SHORTEST_PROSE = 80;

/** An element that holds text or images. Its sums cover all below it. */
export class Box {
  readonly id: number;
  readonly parent: Box | null;
  readonly depth: number;
  within: number;
  /** The nearest box that is a block: itself, or one above. */
  block: Box;
  /** The id of the heading that it is or is in, or NONE. */
  heading: number;
  /** Whether it is, or is in, a table or a listing, which is kept or left out as a whole. */
  isWhole: boolean;
  size = 0;
  linkSize = 0;
  proseSize = 0;
  images = 0;
  /** The range of its blocks. */
  firstBlock = 0;
  stopBlock = 0;
  /** The nearest box above that has more text. */
  wider: Box = this;
  /**
   * What the words in the names of all boxes down to it say: their sum, and that of the worst and best box. They are
   * in hundredths, as V8 makes an object of each fraction.
   */
  pathScore = 0;
  leastScore = 0;
  greatestScore = 0;
  /** Equal for boxes that look alike in boxes that look alike. */
  signature = 0;
  nameHash = 0;
  /** The nearest box that also holds the headline: itself, or one above. */
  common: Box = this;
  isKept = false;

  constructor(id: number, parent: Box | null) {
    this.id = id;
    this.parent = parent;
    this.depth = parent === null ? 0 : parent.depth + 1;
    this.within = parent === null ? 0 : parent.within;
    this.block = parent === null ? this : parent.block;
    this.heading = parent === null ? NONE : parent.heading;
    this.isWhole = parent?.isWhole ?? false;
  }
}

/** Text that a browser lays out as one paragraph. */
export class Block extends TextMeasures {
  /** The innermost box of its first text. */
  readonly box: Box;
  readonly firstText: number;
  linkSize = 0;
  texts = 0;

  constructor(box: Box, firstText: number) {
    super();
    this.box = box;
    this.firstText = firstText;
  }
}

/**
 * A text or an image. One that stands between blocks has `block` halfway between their indexes. V8 may come to put
 * the objects of a literal straight into its old space, where they would keep each page's boxes alive.
 */
export class Leaf {
  readonly id: number;
  readonly box: Box;
  readonly block: number;

  constructor(id: number, box: Box, block: number) {
    this.id = id;
    this.box = box;
    this.block = block;
  }
}

export interface Outline {
  tree: Tree;
  /** Each comes after its parent; the first is the root. */
  boxes: Box[];
  blocks: Block[];
  leaves: Leaf[];
  /** Elements that are never content, wherever they stand. */
  ornaments: number[];
  /** The `<hr>` elements. */
  rules: Leaf[];
  /** Hidden elements that are read as if they were shown. */
  unfolded: number[];
}

export function outlineOf(tree: Tree, root: number): Outline {
  const walker = new OutlineWalker(tree, root);
  walkShown(tree, root, walker);
  walker.endBlock();
  const { boxes, blocks, leaves, ornaments, rules, unfolded } = walker;
  boxes[0].stopBlock = blocks.length;
  for (const box of boxes)
    if (box.parent !== null) box.wider = box.parent.size > box.size ? box.parent : box.parent.wider;
  return { tree, boxes, blocks, leaves, ornaments, rules, unfolded };
}

class OutlineWalker implements Visitor {
  readonly boxes: Box[];
  readonly blocks: Block[] = [];
  readonly leaves: Leaf[] = [];
  readonly ornaments: number[] = [];
  readonly rules: Leaf[] = [];
  readonly unfolded: number[] = [];
  private readonly folded: Folded;
  private readonly tree: Tree;
  private box: Box;
  private block: Block | null = null;
  private isLastHeading = false;

  constructor(tree: Tree, root: number) {
    this.tree = tree;
    this.folded = new Folded(tree, root);
    this.box = new Box(root, null);
    this.boxes = [this.box];
  }

  enter(id: number): boolean {
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Text) this.addText(id);
    if (kind !== Kind.Element) return false;
    const tag = tree.tag(id);
    let display = displayOf(tree, id);
    if (display === Display.None && this.folded.has(id)) {
      this.unfolded.push(id);
      display = Display.Block;
    }
    if (display === Display.None || display === Display.LineBreak) return false;
    if (this.isOrnament(id, tag)) {
      this.ornaments.push(id);
      return false;
    }
    if (tag === Tag.img) {
      this.box.images++;
      this.leaves.push(new Leaf(id, this.box, this.blocks.length - (this.block === null ? 0.5 : 1)));
      return false;
    }
    if (tag === Tag.hr && !this.box.isWhole) this.rules.push(new Leaf(id, this.box, this.blocks.length - 0.5));
    const box = new Box(id, this.box);
    if (display >= Display.Block && !box.isWhole) {
      this.endBlock();
      box.block = box;
      box.isWhole = tag === Tag.pre || tag === Tag.select || (tag === Tag.table && isDataTable(tree, id));
    }
    box.within |= tag === Tag.a && this.isLink(id) ? Within.Link : flagsOf(WITHIN, tag);
    if (flagsOf(WITHIN, tag) === Within.Heading) box.heading = id;
    box.firstBlock = this.blocks.length - (this.block === null ? 0 : 1);
    this.boxes.push(box);
    this.box = box;
    return true;
  }

  leave(): void {
    const { box } = this;
    const parent = box.parent as Box;
    if (box.block === box) this.endBlock();
    box.stopBlock = this.blocks.length;
    parent.size += box.size;
    parent.linkSize += box.linkSize;
    parent.proseSize += box.proseSize;
    parent.images += box.images;
    if (box.size + box.images === 0) this.boxes.pop();
    this.box = parent;
  }

  endBlock(): void {
    const { block } = this;
    if (block === null) return;
    const plainSize = block.size - block.linkSize;
    if (plainSize >= SHORTEST_PROSE) this.box.proseSize += plainSize;
    this.block = null;
  }

  private addText(id: number): void {
    const { tree, box } = this;
    const start = afterBlanks(tree.source.words, tree.start(id));
    if (start >= tree.stop(id) && (tree.head(id) & LITERAL) === 0) return;
    if (this.block === null) {
      this.block = new Block(box, id);
      this.blocks.push(this.block);
      this.isLastHeading = (box.within & Within.Heading) !== 0;
    }
    const { block } = this;
    const size = measureText(tree, id, start, block);
    block.texts++;
    box.size += size;
    if (box.within & Within.Link) {
      block.linkSize += size;
      box.linkSize += size;
    }
    this.leaves.push(new Leaf(id, box, this.blocks.length - 1));
  }

  private isLink(anchor: number): boolean {
    const href = findAttribute(this.tree, anchor, HREF);
    return href !== NONE && (this.box.heading === NONE || !isOwnAnchor(this.tree, anchor, href));
  }

  /** A button in a listing, or after the text of a heading. One that is all of a heading opens its section. */
  private isTool(button: number): boolean {
    const { tree, box } = this;
    const followsText = box.heading !== NONE && this.block !== null && tree.end(button) - button <= LARGEST_PERMALINK;
    return followsText || tree.tag(box.block.id) === Tag.pre;
  }

  /** Icons, a listing's buttons, and the "¶" or "edit" beside a heading. */
  private isOrnament(id: number, tag: Tag): boolean {
    const { tree, box } = this;
    if (tag === Tag.svg || (tag === Tag.button && this.isTool(id))) return true;
    if (tag !== Tag.a && tag !== Tag.span) return false;
    const isInHeading = (box.within & Within.Heading) !== 0;
    const followsHeading = this.block === null && this.isLastHeading;
    if (tree.end(id) - id > LARGEST_PERMALINK) return false;
    if (!isInHeading && !followsHeading && tree.tag(box.block.id) !== Tag.dt) return false;
    if (tag === Tag.span) return getAttribute(tree, id, CLASS)?.includes('editsection') ?? false;
    if (!getAttribute(tree, id, HREF)?.includes('#')) return false;
    return /^(?:[^\p{L}\p{N}]*$|\s*(?:permalink|section titled|(?:direct )?link to)\b)/iu.test(textContent(tree, id));
  }
}

keepShape(
  new OutlineWalker(IDLE_TREE, ROOT),
  new Block(new Box(ROOT, null), ROOT),
  new Leaf(ROOT, new Box(ROOT, null), 0.5),
);

export const IDLE_OUTLINE: Outline = {
  tree: IDLE_TREE,
  boxes: [new Box(ROOT, null)],
  blocks: [],
  leaves: [],
  ornaments: [],
  rules: [],
  unfolded: [],
};
