// Whether a fragment could paint outside the element that it is put in. Only a browser can tell for sure, so all that
// is not known to stay inside counts, and the fragment is then put in a box that clips it.
import { codeAt } from '../../base/strings.ts';
import { flagsOf, type Tag, tagTable } from '../../tree/tags.ts';
import { nameSet } from './elements.ts';
import { filterStyle, lengthsIn } from './style.ts';

export const CLIPPING_STYLE = 'overflow:auto';

/** The pixels that lengths may add up to, and still fit in a narrow column. */
const ROOM = 240;
const TOO_MUCH = Number.POSITIVE_INFINITY;
/** The host must cope with pictures of this size anyway, as the markup need not tell a picture's size. */
const USUAL_PICTURE = 800;
const LARGEST_USUAL_FONT = 18;
/** An inline element's padding and border lie outside its line. So little is lost in the space between lines. */
const HAIRLINE = 2;
const LONGEST_LIST = 99;

/** The room that an element takes from its content by a browser's own style: as an indent, or by larger letters. */
const TAKES_ROOM = tagTable([40, 'big dd dir h3 menu ol ul'], [60, 'blockquote figure h2'], [125, 'h1 ruby']);
const HARMLESS_PROPERTIES = nameSet(`color direction fill font-family font-style font-variant font-weight line-height
  max-width stop-color stroke stroke-width text-align text-transform visibility word-break`);
const HARMLESS_KEYWORDS = new Map([
  ['display', /^(?:none|block|inline)$/],
  ['font-size', /^(?:(?:x+-)?small|smaller|medium|large|inherit)$/],
  ['list-style-type', /^[a-z-]+$/],
  ['text-decoration', /^\D*$/],
  ['text-decoration-line', /^\D*$/],
  ['vertical-align', /^\D*$/],
  ['white-space', /^(?:normal|pre-wrap|pre-line)$/],
]);
const LISTS = nameSet('dir menu ol ul');
const PICTURES = nameSet('img source video');
/** The attributes that `noteAttribute` must be told of. */
export const LAYOUT_ATTRIBUTES = nameSet(
  'bgcolor border cellpadding cellspacing dir height size span start style value width',
);

/** Accents can be stacked to any height. */
const STACKED_MARKS = /\p{M}{6}/u;
const STACK_HEIGHT = 6;
/** Between these ranges lie quotes and dashes, then kana and the Chinese characters. The last has the surrogates. */
const mayBeMark = (code: number) =>
  (code >= 0x300 && code < 0x2000) || (code >= 0x20d0 && code <= 0x309a) || (code >= 0xa66f && code <= 0xfe2f);
const UNBREAKABLE_ELEMENT = /<(?:math|pre|table)[ >]/;
const LONG_WORD = /[^ \t\n]{30}/;

/** Is told what a fragment keeps, and adds up the room that this may need. */
export class Overflow {
  private pixels = 0;
  private hasPaint = false;
  /** The room taken by the elements that are open. */
  private indent = 0;

  enter(tag: Tag): void {
    this.indent += flagsOf(TAKES_ROOM, tag);
    if (this.indent > ROOM) this.pixels = TOO_MUCH;
  }

  leave(tag: Tag): void {
    this.indent -= flagsOf(TAKES_ROOM, tag);
  }

  noteAttribute(name: string, value: string, element: string, isInline: boolean): void {
    if (this.pixels > ROOM) return;
    if (name !== 'style') {
      this.hasPaint ||= name === 'bgcolor' || name === 'border';
      this.pixels += roomForAttribute(name, value.trim().toLowerCase(), element);
      return;
    }
    filterStyle(value, (property, written) => {
      this.hasPaint ||= /^(?:background|border)/.test(property);
      this.pixels += roomForDeclaration(property, written.trim().toLowerCase(), element, isInline);
      return false;
    });
  }

  isPossible(markup: string): boolean {
    if (this.pixels > ROOM || (mayHaveStackedMarks(markup) && STACKED_MARKS.test(markup))) return true;
    // Content that cannot be broken into lines carries its background and border out with it.
    if (!this.hasPaint && !markup.includes('<mark')) return false;
    return UNBREAKABLE_ELEMENT.test(markup) || LONG_WORD.test(markup.replace(/<[^>]*>/g, '').replaceAll('&nbsp;', '_'));
  }
}

/** Rules out Latin and Chinese text by a look at every third character, as any stack has two of those in a row. */
function mayHaveStackedMarks(markup: string): boolean {
  for (let at = STACK_HEIGHT / 2; at < markup.length; at += STACK_HEIGHT / 2) {
    if (mayBeMark(codeAt(markup, at)) && mayBeMark(codeAt(markup, at - STACK_HEIGHT / 2))) return true;
  }
  return false;
}

function roomForDeclaration(property: string, value: string, element: string, isInline: boolean): number {
  // A list's markers hang in its padding, and only on one side.
  if (LISTS.has(element) ? /^(?:padding|display)/.test(property) : element === 'li' && property === 'direction')
    return TOO_MUCH;
  if (HARMLESS_PROPERTIES.has(property) || HARMLESS_KEYWORDS.get(property)?.test(value)) return 0;
  if (property.startsWith('background') || property.endsWith('-radius')) return 0;
  if (property === 'width' || property === 'height') return roomForSize(value, element);
  const lengths = lengthsIn(value);
  if (property === 'font-size') {
    const [{ pixels, isRelative } = { pixels: TOO_MUCH, isRelative: false }] = lengths;
    return pixels <= (isRelative ? 16 : LARGEST_USUAL_FONT) ? 0 : TOO_MUCH;
  }
  if (!/^(?:margin|padding|border|text-indent)/.test(property)) return TOO_MUCH;
  // It repeats a length that was counted once.
  if (value.includes('inherit')) return TOO_MUCH;
  const longest = Math.max(value.includes('thick') ? 5 : 0, ...lengths.map(({ pixels }) => pixels));
  if (isInline && longest > HAIRLINE && !property.startsWith('margin')) return TOO_MUCH;
  return value.includes('%') && longest > 0 ? TOO_MUCH : 2 * longest;
}

function roomForAttribute(name: string, value: string, element: string): number {
  if (name === 'width' || name === 'height') {
    return name === 'height' && !PICTURES.has(element) && element !== 'svg' ? 0 : roomForSize(value, element);
  }
  const number = Number.parseInt(value, 10) || 0;
  if (name === 'bgcolor') return 0;
  if (name === 'dir') return element === 'li' ? TOO_MUCH : 0;
  if (name === 'size' && element === 'font') return number > (value.startsWith('+') ? 1 : 4) ? TOO_MUCH : 0;
  if (name === 'span') return number > 1 ? TOO_MUCH : 0;
  if (name !== 'start' && name !== 'value') return 2 * Math.abs(number);
  return (element === 'ol' || element === 'li') && Math.abs(number) > LONGEST_LIST ? TOO_MUCH : 0;
}

function roomForSize(value: string, element: string): number {
  if (value === 'auto' || value === '') return 0;
  const [, digits, unit] = /^(\d+(?:\.\d+)?)(px|%)?$/.exec(value) ?? [];
  if (digits === undefined) return TOO_MUCH;
  if (unit === '%') return (Number(digits) / 100) * ROOM;
  return PICTURES.has(element) && Number(digits) <= USUAL_PICTURE ? 0 : Number(digits);
}
