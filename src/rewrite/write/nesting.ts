// Some trees cannot be written down: a parser closes an open element on meeting certain start tags, and the end tag
// that was meant for it then closes an element of the host page. Misnested input has such trees, and so has any
// tree from which elements were taken. These are the rules that tell, for each element, whether it can stand there.
import { Namespace } from '../../tree/layout.ts';
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';

/** Browsers stop nesting at 512, and end tags then close the host's elements. Half of that is left to the host. */
const DEEPEST = 256;

// What an element's content lies within, as far as a parser looks.
const IN_LINK = 1;
const IN_BUTTON = 2;
const IN_FORM = 4;
const IN_NOBR = 8;
const IN_SELECT = 16;
const IN_NOSCRIPT = 32;
/** In a table but in none of its cells. */
export const IN_TABLE = 64;
/** An item here cannot close an earlier one, be it the host page's. */
const IN_LIST = 128;

const OPENS = tagTable(
  [IN_LINK, 'a'],
  [IN_BUTTON, 'button'],
  [IN_FORM, 'form'],
  [IN_NOBR, 'nobr'],
  [IN_SELECT, 'select'],
  [IN_NOSCRIPT, 'noscript'],
  [IN_TABLE, 'table'],
  [IN_LIST, 'dir dl menu ol template ul'],
);
const ENDS = tagTable([IN_LINK | IN_BUTTON | IN_NOBR | IN_TABLE, 'caption td template th'], [IN_LIST, 'dd dt li']);
const BARRED_BY = OPENS.map((flags, tag) => (tag === Tag.input ? IN_SELECT : flags & ~IN_LIST));

const CLOSES_PARAGRAPH = 1;
const HIDES_PARAGRAPH = 2;
const HEADING = 4;
const END_IMPLIED = 8;
const ENDS_IMPLIED = 16;
const KINDS = tagTable(
  [
    CLOSES_PARAGRAPH,
    `address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form h1
    h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre search section summary table ul xmp`,
  ],
  [HIDES_PARAGRAPH, 'applet button foreignobject marquee object template'],
  [HEADING, 'h1 h2 h3 h4 h5 h6'],
  [END_IMPLIED, 'dd dt li optgroup option p rb rp rt rtc'],
  [ENDS_IMPLIED, 'optgroup option rb rp rt rtc'],
);

// The parts of a table, by what they go in.
const OF_TABLE = 1;
const OF_COLUMNS = 2;
const OF_ROWS = 4;
const OF_ROW = 8;
const TABLE_PARTS = tagTable(
  [OF_TABLE, 'caption colgroup tbody tfoot thead'],
  [OF_COLUMNS, 'col'],
  [OF_ROWS, 'tr'],
  [OF_ROW, 'td th'],
);
const TABLE_HOLDS = tagTable(
  [OF_TABLE, 'table template'],
  [OF_COLUMNS, 'colgroup template'],
  [OF_ROWS, 'tbody template tfoot thead'],
  [OF_ROW, 'template tr'],
);

/** Any other HTML element fits in any. */
const HAS_RULES = KINDS.map((kind, tag) =>
  Number(Boolean(kind & (HEADING | ENDS_IMPLIED) || BARRED_BY[tag] || TABLE_PARTS[tag])),
);

const HOLDS_HTML = {
  [Namespace.Svg]: tagTable([1, 'desc foreignobject title']),
  [Namespace.MathMl]: tagTable([1, 'mi mn mo ms mtext']),
};

/** An element of the output, as the parent of others. */
export interface Place {
  tag: Tag;
  namespace: Namespace;
  /** The sum of the IN_ flags. */
  within: number;
  /** How many elements of the output are open, with this one. */
  level: number;
}

export function withinOf(parent: Place, tag: Tag): number {
  const within = lacksTable(parent, tag) ? IN_TABLE : parent.within;
  return (within & ~flagsOf(ENDS, tag)) | flagsOf(OPENS, tag);
}

/** Whether a parser that meets this start tag in `parent` makes it a child, in the same namespace. */
export function fitsIn(parent: Place, tag: Tag, namespace: Namespace): boolean {
  if (namespace === Namespace.Html && parent.namespace === namespace && !flagsOf(HAS_RULES, tag)) return true;
  if (namespaceIn(parent, tag) !== namespace) return false;
  if (namespace !== Namespace.Html) return true;
  if (parent.within & flagsOf(BARRED_BY, tag)) return false;
  const kind = flagsOf(KINDS, tag);
  const parentKind = flagsOf(KINDS, parent.tag);
  if (kind & parentKind & HEADING) return false;
  if (kind & ENDS_IMPLIED && parentKind & END_IMPLIED) {
    return parent.tag === Tag.rtc
      ? tag === Tag.rt || tag === Tag.rp
      : parent.tag === Tag.optgroup && tag === Tag.option;
  }
  if (!flagsOf(TABLE_PARTS, tag) || lacksTable(parent, tag)) return true;
  return parent.namespace === Namespace.Html && (flagsOf(TABLE_HOLDS, parent.tag) & flagsOf(TABLE_PARTS, tag)) !== 0;
}

/** A table's parts must follow it even here, or a parser would move their content out. */
export function isTooDeep(parent: Place, tag: Tag): boolean {
  return parent.level >= DEEPEST && !flagsOf(TABLE_PARTS, tag);
}

/** Whether this is a child of a table, at the top of the output. */
function lacksTable(parent: Place, tag: Tag): boolean {
  return parent.tag === Tag.none && flagsOf(TABLE_PARTS, tag) === OF_TABLE;
}

/** The list or table that an element needs around it in `parent`, or '' if it needs none. */
export function missingList(parent: Place, tag: Tag): string {
  if (lacksTable(parent, tag)) return 'table';
  if (parent.within & IN_LIST) return '';
  return tag === Tag.li ? 'ul' : tag === Tag.dd || tag === Tag.dt ? 'dl' : '';
}

export function closesParagraph(tag: Tag): boolean {
  return (flagsOf(KINDS, tag) & CLOSES_PARAGRAPH) !== 0;
}

/** Whether blocks in this element leave a paragraph around it open. */
export function hidesParagraph(tag: Tag): boolean {
  return (flagsOf(KINDS, tag) & HIDES_PARAGRAPH) !== 0;
}

function namespaceIn({ tag: parent, namespace }: Place, tag: Tag): Namespace {
  if (namespace !== Namespace.Html) {
    const isGlyph = namespace === Namespace.MathMl && (tag === Tag.mglyph || tag === Tag.malignmark);
    if (isGlyph || !flagsOf(HOLDS_HTML[namespace], parent)) return namespace;
  }
  return tag === Tag.svg ? Namespace.Svg : tag === Tag.math ? Namespace.MathMl : Namespace.Html;
}
