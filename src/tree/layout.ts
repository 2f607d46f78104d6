// A tree is one Int32Array with a row of ROW integers for each node. A node's id is its row number.
//
// Rows are in document order: an element, then its attributes, then its children. So comparing ids
// compares positions, and a subtree is the range from its id up to its END. The document is row 0.
// The content of each <template> is a fragment in rows after the document's END, where no walk of
// the document meets it.
//
// Rows hold no strings, only offsets into the page's Source:
//
//   kind         HEAD above NAME_SHIFT     START       STOP        SPLIT
//   element      its Tag                   "<"         after ">"   end of its content
//   attribute    see attributeHead()       name        value end   value start
//   text                                   first       after last
//   comment, PI  length of the closing     "<"         after ">"   data start
//                mark, such as "-->"

export const ROW = 6;
/** Kind, namespace, flags and name, packed by the masks below. */
export const HEAD = 0;
export const PARENT = 1;
/** The id after the last one in this node's subtree. */
export const END = 2;
export const START = 3;
export const STOP = 4;
export const SPLIT = 5;

/** Enough for nearly any page. Arrays of this size are set aside once; what is never touched costs nothing. */
export const USUAL_ROWS = 1 << 18;

/** Until it has a row, an attribute is four offsets. One with no value has an empty value where its name stops. */
export const SPAN = 4;
export const NAME_START = 0;
export const NAME_STOP = 1;
export const VALUE_START = 2;
export const VALUE_STOP = 3;

/** Stands where there is no node. */
export const NONE = -1;
export const ROOT = 0;

export enum Kind {
  Element,
  Attribute,
  Text,
  Comment,
  Instruction,
  Doctype,
  Document,
  Fragment,
}
export const KIND_MASK = 0b111;

/** The values are already in their place in HEAD. */
export enum Namespace {
  Html = 0,
  Svg = 0b01_000,
  MathMl = 0b10_000,
}
export const NAMESPACE_MASK = 0b11_000;
/** Stands in that place for each element of an XML document, whose namespace is in the `xmlns` attributes around it. */
export const IN_XML = 0b11_000;

/** The parser made this node; it has no markup of its own. */
export const IMPLIED = 0b001_00_000;
/** Text in which "&" starts no character reference. */
export const RAW = 0b010_00_000;
/** Text that is not one range of the source. Its value is in `Tree.literals`. */
export const LITERAL = 0b100_00_000;

export const NAME_SHIFT = 8;
/** Selects kind and name, so one comparison with `elementHead` tests an element's name in any namespace. */
export const KIND_AND_NAME_MASK = ~0xff | KIND_MASK;

export const elementHead = (tag: number): number => (tag << NAME_SHIFT) | Kind.Element;

export const LONGEST_COUNTED_NAME = 0x3fff;
export const LOWER_CASE_BIT = 0x20;

/** An attribute's name is known by its length and first character, which rules out most others in one comparison. */
export const attributeHead = (nameLength: number, firstCode: number): number => {
  const length = Math.min(nameLength, LONGEST_COUNTED_NAME);
  return (((length << 8) | ((firstCode | LOWER_CASE_BIT) & 0xff)) << NAME_SHIFT) | Kind.Attribute;
};

/** The length that `attributeHead` has counted. */
export const attributeNameLength = (head: number): number => head >>> (NAME_SHIFT + 8);

/** The id after an element's attributes. */
export const contentStart = (rows: Int32Array, element: number): number => {
  const end = rows[element * ROW + END];
  let id = element + 1;
  while (id < end && (rows[id * ROW + HEAD] & KIND_MASK) === Kind.Attribute) id++;
  return id;
};

/** Writes a node that has no descendants yet. `| 0` spares V8 the checks for overflow. */
export const writeRow = (
  rows: Int32Array,
  id: number,
  head: number,
  parent: number,
  start: number,
  stop: number,
  split: number,
) => {
  const row = (id * ROW) | 0;
  rows[(row + HEAD) | 0] = head;
  rows[(row + PARENT) | 0] = parent;
  rows[(row + END) | 0] = id + 1;
  rows[(row + START) | 0] = start;
  rows[(row + STOP) | 0] = stop;
  rows[(row + SPLIT) | 0] = split;
};
