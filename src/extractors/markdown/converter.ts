import { keepShape } from '../../base/shapes.ts';
import { isOwnAnchor } from '../../infer/anchors.ts';
import { imageSource, imageSourceAttribute } from '../../infer/images.ts';
import { AttributeKey, findAttribute, getAttribute } from '../../tree/attributes.ts';
import { Display, displayOf, isPreformatted, mayRestyle, usualDisplay } from '../../tree/display.ts';
import {
  END,
  KIND_MASK,
  Kind,
  NAME_SHIFT,
  NAMESPACE_MASK,
  NONE,
  ROOT,
  ROW,
  START,
  STOP,
  USUAL_ROWS,
} from '../../tree/layout.ts';
import { isRearranged, walkShown } from '../../tree/shown.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';
import type { Visitor } from '../../tree/walk.ts';
import { afterBlanks } from '../../tree/word-scans.ts';
import { Ascii, WHITESPACE } from './characters.ts';
import { codeBlock } from './code.ts';
import type { List } from './containers.ts';
import { Footnotes } from './footnotes.ts';
import {
  drawnCopyOf,
  type Formula,
  formulaMarkup,
  formulaOfImage,
  formulaOfMathMl,
  formulaOfScript,
  formulaOfText,
} from './maths.ts';
import { type PipeTable, pipeTable } from './tables.ts';
import { writeLabel, writeText } from './text.ts';
import { type Destination, Destinations } from './urls.ts';
import { Gap, MarkdownWriter, Style } from './writer.ts';

const [ALT, CHECKED, CLASS, HREF, FIRST_NUMBER, VALUE] = 'alt checked class href start value'
  .split(' ')
  .map((name) => new AttributeKey(name));
const STYLES = tagTable(
  [Style.Strong, 'b strong'],
  [Style.Emphasis, 'em i'],
  [Style.Struck, 'del s strike'],
  [Style.Code, 'code kbd samp tt'],
  [Style.Superscript, 'sup'],
  [Style.Subscript, 'sub'],
);
enum Role {
  /** Its display has to be worked out. */
  Other,
  InlineWrapper,
  BlockWrapper,
  Marked,
}
const ROLES = tagTable(
  [Role.InlineWrapper, 'abbr font label noscript picture small source span time u'],
  [Role.BlockWrapper, 'article aside dd div dl dt figcaption figure footer form header main nav option p section'],
  [Role.Marked, 'a b br button code em h1 h2 h3 h4 h5 h6 i img li ol strong ul'],
);
const LARGEST_ITEM_NUMBER = 99_999_999;

/** What is left to do at the end of an element. */
enum Ending {
  Nothing,
  Space,
  Block,
  Link,
  Heading,
  Container,
  Note,
  List,
  /** A list that stands in its parent list with no item around it. */
  ListInItem,
}
const ENDING_BITS = 4;
/** Converters share it, so one must finish before the next starts. */
const usualGaps = new Uint8Array(USUAL_ROWS);

/** Gives a `MarkdownWriter` the elements and text of a tree. */
export class Converter implements Visitor {
  readonly writer: MarkdownWriter;
  private readonly tree: Tree;
  private readonly root: number;
  private readonly destinations: Destinations;
  private readonly footnotes: Footnotes;
  /** For each open element, its `Ending` and above that the styles from before it. */
  private readonly endings: number[] = [];
  private readonly lists: List[] = [{ next: null, delimiter: '.' }];
  /** By row, the gap that the end of a block leaves there. */
  private readonly gapsBefore: Uint8Array;
  private openNotes = 0;
  private skipped = NONE;
  private lastSourceStart = NONE;
  private lastImageStop = NONE;

  constructor(tree: Tree, root: number, baseUrl: string | null) {
    this.tree = tree;
    this.root = root;
    this.gapsBefore =
      tree.size < USUAL_ROWS ? usualGaps.fill(Gap.None, root, tree.end(root)) : new Uint8Array(tree.size + 1);
    this.destinations = new Destinations(tree, baseUrl);
    this.footnotes = new Footnotes(tree, root);
    this.writer = new MarkdownWriter(this.destinations);
  }

  /** The root is written even if it is hidden, as its text would be. */
  convert(): string {
    const { tree, root } = this;
    if (tree.kind(root) === Kind.Text) this.enter(root);
    else if (tree.kind(root) !== Kind.Element || tree.htmlTag(root) === Tag.li) this.walk(root);
    else if (this.enterElement(root, Display.Block)) {
      this.walk(root);
      this.leave();
    }
    return this.writer.finish();
  }

  /**
   * As `walkShown`. Most nodes are indentation, or wrappers that mean no more than a gap. Passing over those here, in
   * the order of the rows, saves a third of the time.
   */
  private walk(root: number): void {
    const { tree, writer, footnotes, gapsBefore } = this;
    if (isRearranged(tree) || tree.htmlTag(root) === Tag.template) {
      walkShown(tree, root, this);
      return;
    }
    const { rows } = tree;
    const { words, codes } = tree.source;
    /** The ends of the entered elements around the innermost. */
    const stops: number[] = [];
    let stop = tree.end(root);
    for (let id = tree.contentStart(root); ; ) {
      while (id >= stop) {
        if (stops.length === 0) return;
        stop = stops.pop() as number;
        this.leave();
      }
      writer.widen(gapsBefore[id]);
      const row = (id * ROW) | 0;
      const head = rows[row];
      if (head === Kind.Text) {
        const start = rows[(row + START) | 0];
        const first = afterBlanks(words, start);
        if (first >= rows[(row + STOP) | 0] && WHITESPACE[codes[start]] !== 0) writer.widen(Gap.Space);
        else this.addText(id);
        id = (id + 1) | 0;
        continue;
      }
      const end = rows[(row + END) | 0];
      const tag = head >>> NAME_SHIFT;
      let content = (id + 1) | 0;
      let isUsual = (head & (KIND_MASK | NAMESPACE_MASK)) === Kind.Element;
      for (; content < end; content = (content + 1) | 0) {
        const next = rows[(content * ROW) | 0];
        if ((next & KIND_MASK) !== Kind.Attribute) break;
        if (mayRestyle(next)) isUsual = false;
      }
      const role = isUsual && id !== this.skipped ? flagsOf(ROLES, tag) : Role.Other;
      if (role === Role.InlineWrapper) {
        id = content;
      } else if (role === Role.BlockWrapper && footnotes.isEmpty) {
        writer.widen(Gap.Block);
        gapsBefore[end] = Gap.Block;
        id = content;
      } else if (role === Role.Marked ? this.enterElement(id, usualDisplay(tag)) : this.enter(id)) {
        stops.push(stop);
        stop = end;
        id = content;
      } else id = end;
    }
  }

  enter(id: number): boolean {
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Element) return id !== this.skipped && this.enterElement(id, displayOf(tree, id));
    if (kind === Kind.Text) this.addText(id);
    return false;
  }

  private addText(id: number): void {
    const { tree } = this;
    const { codes } = tree.source;
    const mayBeTex = codes[tree.start(id)] === Ascii.Backslash || codes[tree.start(id) + 1] === Ascii.Backslash;
    if (!mayBeTex || !this.addFormula(formulaOfText(tree, id))) writeText(this.writer, tree, id);
  }

  leave(): void {
    const { writer } = this;
    const packed = this.endings.pop() as number;
    const ending: Ending = packed & ((1 << ENDING_BITS) - 1);
    writer.styles = packed >> ENDING_BITS;
    if (ending === Ending.Nothing) return;
    if (ending === Ending.Link) writer.endLink();
    else writer.widen(ending === Ending.Space ? Gap.Space : Gap.Block);
    if (ending === Ending.Heading) {
      writer.endBlock();
      writer.headingLevel = 0;
    }
    if (ending === Ending.List || ending === Ending.ListInItem) this.lists.pop();
    if (ending === Ending.Container || ending === Ending.Note || ending === Ending.ListInItem) writer.containers.pop();
    if (ending === Ending.Note) this.openNotes--;
  }

  private enterElement(id: number, display: Display): boolean {
    const { tree, writer } = this;
    if (display === Display.None) {
      if (tree.tag(id) === Tag.script) this.addFormula(formulaOfScript(tree, id));
      return false;
    }
    const { styles } = writer;
    let ending: Ending | null = null;
    if (display === Display.LineBreak) {
      writer.breakLine();
    } else if (display === Display.Inline) {
      ending = this.startInline(id);
    } else if (display === Display.Box) {
      writer.widen(Gap.Space);
      if (tree.htmlTag(id) === Tag.input) this.addCheckbox(id);
      ending = Ending.Space;
    } else {
      writer.widen(Gap.Block);
      ending = this.startBlock(id);
    }
    if (ending !== null) this.endings.push((styles << ENDING_BITS) | ending);
    return ending !== null;
  }

  /** This and the next give `null` for an element whose content is not to be visited. */
  private startInline(id: number): Ending | null {
    const { tree, writer } = this;
    const tag = tree.tag(id);
    if (tag === Tag.a) return this.startLink(id);
    if (tag === Tag.img) {
      this.addImage(id);
      return null;
    }
    if (tag === Tag.svg && isBlank(tree, id)) return null;
    if (tag === Tag.math) {
      this.skipped = drawnCopyOf(tree, id);
      this.addFormula(formulaOfMathMl(tree, id));
      return null;
    }
    const style = flagsOf(STYLES, tag);
    if (style !== Style.Strong || writer.headingLevel === 0) writer.styles |= style;
    return Ending.Nothing;
  }

  private startBlock(id: number): Ending | null {
    const { tree, writer } = this;
    const { containers } = writer;
    const tag = tree.htmlTag(id);
    if (isPreformatted(tag)) return this.startCode(id);
    if (!writer.isOneLine) {
      const note = this.footnotes.isEmpty ? undefined : this.footnotes.labels.get(id);
      if (note !== undefined && containers.hasRoom) {
        containers.push('note', null, note);
        this.openNotes++;
        return Ending.Note;
      }
      const ending = this.startStructure(id, tag);
      if (ending !== undefined) return ending;
    }
    // A link or an image may be styled as a block.
    const inline = this.startInline(id);
    if (inline === null) writer.widen(Gap.Block);
    return inline === null ? null : Ending.Block;
  }

  private startStructure(id: number, tag: Tag): Ending | null | undefined {
    const { tree, writer, lists } = this;
    const { containers } = writer;
    if (tag >= Tag.h1 && tag <= Tag.h6) {
      writer.endBlock();
      writer.headingLevel = tag - Tag.h1 + 1;
      writer.styles &= ~Style.Strong;
      return Ending.Heading;
    }
    switch (tag) {
      case Tag.ul:
      case Tag.ol:
      case Tag.menu: {
        const parent = tree.htmlTag(tree.parent(id));
        const isInItem = (parent === Tag.ul || parent === Tag.ol) && containers.resumeItem(lists[lists.length - 1]);
        lists.push({ next: tag === Tag.ol ? (this.numberIn(id, FIRST_NUMBER) ?? 1) : null, delimiter: '.' });
        return isInItem ? Ending.ListInItem : Ending.List;
      }
      case Tag.li: {
        if (!containers.hasRoom) return undefined;
        const list = lists[lists.length - 1];
        const number = list.next === null ? null : (this.numberIn(id, VALUE) ?? list.next);
        if (number !== null) list.next = number + 1;
        containers.push('item', list, number);
        return Ending.Container;
      }
      case Tag.blockquote:
        if (!containers.hasRoom) return undefined;
        containers.push('quote', null, null);
        return Ending.Container;
      case Tag.hr:
        if (!containers.isEmpty) writer.addLines(['---']);
        return null;
      case Tag.table: {
        const table = pipeTable(tree, id);
        if (table === null) return undefined;
        this.addTable(table);
        return null;
      }
      default:
        return undefined;
    }
  }

  private numberIn(element: number, key: AttributeKey): number | null {
    const number = Number.parseInt(getAttribute(this.tree, element, key) ?? '', 10);
    return number >= 0 && number <= LARGEST_ITEM_NUMBER ? number : null;
  }

  private startCode(id: number): Ending | null {
    const { writer } = this;
    if (writer.isOneLine) {
      writer.styles |= Style.Code;
      return Ending.Block;
    }
    const lines = codeBlock(this.tree, id);
    if (lines.length > 0) writer.addLines(lines);
    return null;
  }

  private startLink(id: number): Ending | null {
    const { tree, writer, footnotes } = this;
    const href = findAttribute(tree, id, HREF);
    if (href === NONE || writer.styles & Style.Link) return Ending.Nothing;
    if (tree.source.codes[tree.split(href)] === Ascii.Hash) {
      if (writer.headingLevel > 0 && isOwnAnchor(tree, id, href)) return Ending.Nothing;
      if (this.openNotes > 0 && footnotes.leadsBack(id, href)) return null;
      const label = footnotes.labelFor(id, href);
      if (label !== null) {
        writer.addNoteReference(label);
        return null;
      }
    }
    const destination = this.destinations.ofAttribute(href);
    if (destination === null) return Ending.Nothing;
    writer.startLink(destination);
    return Ending.Link;
  }

  private addImage(id: number): void {
    const { tree, writer } = this;
    if (this.addFormula(formulaOfImage(tree, id))) return;
    const attribute = imageSourceAttribute(tree, id);
    const source = attribute === NONE ? this.sourceInSet(id) : this.destinations.ofAttribute(attribute);
    if (source === null) return;
    // A lazy image is often followed by itself, for browsers that run no scripts.
    if (writer.buffer.length === this.lastImageStop && this.endsWithImageOf(source)) return;
    writer.addMarkup('![');
    writeLabel(writer.buffer, tree, findAttribute(tree, id, ALT));
    this.lastSourceStart = writer.buffer.length;
    writer.addDestination(source);
    this.lastImageStop = writer.buffer.length;
  }

  /** Writes the source on trial, which is quicker than making strings of both. */
  private endsWithImageOf(source: Destination): boolean {
    const { writer, lastSourceStart, lastImageStop } = this;
    const { buffer } = writer;
    writer.addDestination(source);
    const size = lastImageStop - lastSourceStart;
    let isSame = buffer.length - lastImageStop === size;
    for (let at = lastImageStop - 1; isSame && at >= lastSourceStart; at--)
      isSame = buffer.bytes[at] === buffer.bytes[at + size];
    buffer.length = lastImageStop;
    return isSame;
  }

  private sourceInSet(image: number): string | null {
    const written = imageSource(this.tree, image);
    return written === null ? null : this.destinations.ofUrl(written);
  }

  private addFormula(formula: Formula | null): boolean {
    if (formula === null) return false;
    const { writer } = this;
    const markup = formulaMarkup(formula, writer.isInCell);
    const gap = formula.isBlock ? Gap.Block : Gap.None;
    writer.widen(gap);
    if (markup !== '') writer.addMarkup(markup);
    writer.widen(gap);
    return true;
  }

  private addCheckbox(input: number): void {
    const { tree, writer } = this;
    if (!writer.containers.isEmpty || !getAttribute(tree, input, CLASS)?.includes('task-list')) return;
    writer.addMarkup(findAttribute(tree, input, CHECKED) === NONE ? '[ ]' : '[x]');
    writer.widen(Gap.Space);
  }

  private addTable({ captions, rows, width, hasHeader }: PipeTable): void {
    const { writer } = this;
    const { buffer, containers } = writer;
    for (const caption of captions) this.walk(caption);
    writer.endBlock();
    containers.startBlock();
    writer.isInCell = true;
    // GitHub's tables must have a header, if only an empty one.
    for (const [y, cells] of (hasHeader ? rows : [[], ...rows]).entries()) {
      if (y > 0) containers.startLine();
      buffer.add(Ascii.Pipe);
      for (let x = 0; x < (y === 0 ? width : cells.length); x++) {
        const cell = cells[x];
        buffer.add(Ascii.Space);
        if (cell !== undefined) this.walk(cell);
        writer.endBlock();
        buffer.addText(' |');
      }
      if (y > 0) continue;
      containers.startLine();
      buffer.addText(`|${' --- |'.repeat(width)}`);
    }
    writer.isInCell = false;
  }
}

/** Most pictures have no text. A scan of their rows finds that sooner than a walk. */
function isBlank(tree: Tree, svg: number): boolean {
  for (let id = svg + 1, end = tree.end(svg); id < end; id++) {
    if (tree.kind(id) === Kind.Text || tree.tag(id) === Tag.svg || tree.tag(id) === Tag.img) return false;
  }
  return true;
}

keepShape(new Converter(IDLE_TREE, ROOT, null));
