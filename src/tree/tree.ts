import {
  contentStart,
  END,
  HEAD,
  IMPLIED,
  KIND_MASK,
  Kind,
  NAME_SHIFT,
  NAMESPACE_MASK,
  type Namespace,
  NONE,
  PARENT,
  ROW,
  SPLIT,
  START,
  STOP,
} from './layout.ts';
import { Source } from './source.ts';
import { Tag, TagNames } from './tags.ts';
import type { XmlNames } from './xml-names.ts';

export interface Doctype {
  name: string | null;
  publicId: string | null;
  systemId: string | null;
}

export interface TreeParts {
  rows: Int32Array;
  source: Source;
  tagNames: TagNames;
  literals: ReadonlyMap<number, string>;
  templateContents: ReadonlyMap<number, number>;
  doctype: Doctype | null;
  quirks: boolean;
  xml?: XmlNames | null;
}

let treesMade = 0;

/** A parsed page, which never changes. Nodes are integers; layout.ts explains the rows. */
export class Tree {
  readonly rows: Int32Array;
  readonly source: Source;
  readonly tagNames: TagNames;
  /** The values of the text nodes that are flagged LITERAL. */
  readonly literals: ReadonlyMap<number, string>;
  /** From each <template> to the fragment that holds its content. */
  readonly templateContents: ReadonlyMap<number, number>;
  readonly doctype: Doctype | null;
  readonly quirks: boolean;
  /** The names of an XML document; `null` for any other. */
  readonly xml: XmlNames | null;
  readonly serial = treesMade++;
  /** What queries have worked out about this tree, each under a key of its own. */
  memos: Map<object, unknown> | undefined = undefined;

  constructor(parts: TreeParts) {
    this.rows = parts.rows;
    this.source = parts.source;
    this.tagNames = parts.tagNames;
    this.literals = parts.literals;
    this.templateContents = parts.templateContents;
    this.doctype = parts.doctype;
    this.quirks = parts.quirks;
    this.xml = parts.xml ?? null;
  }

  /** The number of rows, template contents included. */
  get size(): number {
    return this.rows.length / ROW;
  }

  head(id: number): number {
    return this.rows[id * ROW + HEAD];
  }

  kind(id: number): Kind {
    return this.rows[id * ROW + HEAD] & KIND_MASK;
  }

  namespace(id: number): Namespace {
    return this.rows[id * ROW + HEAD] & NAMESPACE_MASK;
  }

  /** The number of an element's lower-case name, in any namespace; `Tag.none` for other nodes. */
  tag(id: number): Tag {
    const head = this.rows[id * ROW + HEAD];
    return (head & KIND_MASK) === Kind.Element ? head >>> NAME_SHIFT : Tag.none;
  }

  /** As `tag`, but `Tag.none` for SVG and MathML elements too. */
  htmlTag(id: number): Tag {
    const head = this.rows[id * ROW + HEAD];
    return (head & (KIND_MASK | NAMESPACE_MASK)) === Kind.Element ? head >>> NAME_SHIFT : Tag.none;
  }

  /** An attribute's parent is its element. The document and fragments have NONE. */
  parent(id: number): number {
    return this.rows[id * ROW + PARENT];
  }

  /** The id after the last one in this node's subtree. */
  end(id: number): number {
    return this.rows[id * ROW + END];
  }

  hasAttributes(id: number): boolean {
    return id + 1 < this.end(id) && this.kind(id + 1) === Kind.Attribute;
  }

  /** The id after an element's attributes: its first child if that is below `end(id)`. */
  contentStart(id: number): number {
    return contentStart(this.rows, id);
  }

  firstChild(id: number): number {
    const first = this.contentStart(id);
    return first < this.end(id) ? first : NONE;
  }

  /** Not for attributes, which have no siblings. */
  nextSibling(id: number): number {
    const parent = this.parent(id);
    const next = this.end(id);
    return parent !== NONE && next < this.end(parent) ? next : NONE;
  }

  /** The node whose children are this one's in markup: itself, or a <template>'s fragment. */
  contentOf(id: number): number {
    return this.htmlTag(id) === Tag.template ? (this.templateContents.get(id) ?? id) : id;
  }

  isImplied(id: number): boolean {
    return (this.rows[id * ROW + HEAD] & IMPLIED) !== 0;
  }

  // Offsets into the source; layout.ts says what each means for each kind.

  start(id: number): number {
    return this.rows[id * ROW + START];
  }

  stop(id: number): number {
    return this.rows[id * ROW + STOP];
  }

  split(id: number): number {
    return this.rows[id * ROW + SPLIT];
  }
}

/** A tree with no rows, for the instances that `keepShape` is given. */
export const IDLE_TREE = new Tree({
  rows: new Int32Array(0),
  source: Source.ofText(''),
  tagNames: new TagNames(),
  literals: new Map(),
  templateContents: new Map(),
  doctype: null,
  quirks: false,
});
