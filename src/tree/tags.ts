import { detach } from '../base/strings.ts';

/**
 * The element names that have a fixed number, in lower case. A page numbers its other names from
 * KNOWN_TAGS upwards, in `TagNames`.
 */
export enum Tag {
  /** What a node that is not an element has for a tag. */
  none,
  a,
  abbr,
  address,
  annotation,
  'annotation-xml',
  applet,
  area,
  article,
  aside,
  audio,
  b,
  base,
  basefont,
  bdi,
  bdo,
  bgsound,
  big,
  blockquote,
  body,
  br,
  button,
  canvas,
  caption,
  center,
  circle,
  cite,
  clippath,
  code,
  col,
  colgroup,
  data,
  datalist,
  dd,
  defs,
  del,
  desc,
  details,
  dfn,
  dialog,
  dir,
  div,
  dl,
  dt,
  em,
  embed,
  fieldset,
  figcaption,
  figure,
  font,
  footer,
  foreignobject,
  form,
  frame,
  frameset,
  g,
  h1,
  h2,
  h3,
  h4,
  h5,
  h6,
  head,
  header,
  hgroup,
  hr,
  html,
  i,
  iframe,
  image,
  img,
  input,
  ins,
  kbd,
  keygen,
  label,
  legend,
  li,
  line,
  link,
  listing,
  main,
  malignmark,
  map,
  mark,
  marquee,
  math,
  menu,
  meta,
  metadata,
  meter,
  mglyph,
  mi,
  mn,
  mo,
  ms,
  mtext,
  nav,
  nobr,
  noembed,
  noframes,
  noscript,
  object,
  ol,
  optgroup,
  option,
  output,
  p,
  param,
  path,
  picture,
  plaintext,
  polygon,
  pre,
  progress,
  q,
  rb,
  rect,
  rp,
  rt,
  rtc,
  ruby,
  s,
  samp,
  script,
  search,
  section,
  select,
  selectedcontent,
  slot,
  small,
  source,
  span,
  strike,
  strong,
  style,
  sub,
  summary,
  sup,
  svg,
  symbol,
  table,
  tbody,
  td,
  template,
  text,
  textarea,
  tfoot,
  th,
  thead,
  time,
  title,
  tr,
  track,
  tt,
  u,
  ul,
  use,
  var,
  video,
  wbr,
  xmp,
}

export const KNOWN_TAGS = Tag.xmp + 1;

const knownTags = new Map(
  Array.from({ length: KNOWN_TAGS - 1 }, (_, index): [string, Tag] => [Tag[index + 1], index + 1]),
);

/** The fixed number of a lower-case name, or `Tag.none`. */
export function knownTag(name: string): Tag {
  return knownTags.get(name) ?? Tag.none;
}

/** A table indexed by tag that holds, for each, the sum of the flags of the groups that name it. */
export function tagTable(...groups: [flag: number, names: string][]): Uint8Array {
  const table = new Uint8Array(KNOWN_TAGS);
  for (const [flag, names] of groups) {
    for (const name of names.trim().split(/\s+/)) {
      if (!knownTags.has(name)) throw new Error(`<${name}> has no fixed number`);
      table[knownTag(name)] |= flag;
    }
  }
  return table;
}

const NO_ENTRIES = new Array(KNOWN_TAGS).fill(null);

/** An array indexed by tag, with `null` for each. Copying one is several times quicker than filling one. */
export function entriesByTag<Entry>(): (Entry | null)[] {
  return NO_ENTRIES.slice();
}

/** A tag's entry in a `tagTable`; 0 for a name of the page's own. */
export const flagsOf = (table: Uint8Array, tag: number): number => (tag < KNOWN_TAGS ? table[tag] : 0);

const VOID = tagTable([
  1,
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
]);

/** Whether an HTML element never has content or an end tag. */
export function isVoid(tag: number): boolean {
  return flagsOf(VOID, tag) !== 0;
}

/** The element names of one page. */
export class TagNames {
  private readonly names: string[] = [];
  private tags: Map<string, number> | undefined = undefined;

  /** The number of a lower-case name, or `Tag.none` if the page does not use it and it has no fixed one. */
  find(name: string): number {
    return knownTags.get(name) ?? this.tags?.get(name) ?? Tag.none;
  }

  /** The number of a lower-case name, which is given one if need be. */
  intern(name: string): number {
    const found = this.find(name);
    if (found !== Tag.none) return found;
    const tag = KNOWN_TAGS + this.names.length;
    const kept = detach(name);
    this.names.push(kept);
    this.tags ??= new Map();
    this.tags.set(kept, tag);
    return tag;
  }

  nameOf(tag: number): string {
    return tag < KNOWN_TAGS ? Tag[tag] : this.names[tag - KNOWN_TAGS];
  }
}
