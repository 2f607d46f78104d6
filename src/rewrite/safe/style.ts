// The inline CSS that default output may have: it fetches nothing, and moves nothing out of the flow of the text.
import { LONGEST_RUN } from '../../base/limits.ts';
import { nameSet } from './elements.ts';

const PROPERTIES = nameSet(`background background-color color direction display fill font-family font-size font-style
  font-variant font-weight letter-spacing line-height list-style-type max-width stop-color stroke stroke-width
  text-align text-decoration text-decoration-line text-indent text-transform vertical-align visibility white-space
  width word-break`);
const BOX_PROPERTY =
  /^(?:margin|padding|border)(?:-(?:top|right|bottom|left))?(?:-(?:width|style|color|collapse|spacing|radius))?$/;
const DECLARATION = new RegExp(String.raw`(?:[^;"'(]+|"[^"]*"|'[^']*'|\([^()]*\)|[^;]){1,${LONGEST_RUN}}`, 'g');
const COLOUR = /\b(?:rgb|hsl)a?\([\w\s.,%/]*\)|#[\da-f]+\b/gi;
/** No escapes, no functions, and quotes only in pairs. */
const PLAIN_VALUE = /^(?:[\p{L}\p{N}\s.,%_-]|"[\p{L}\p{N} ._-]*"|'[\p{L}\p{N} ._-]*')*$/u;
const NUMBER = /(-?[\d.]+)([^\s,]*)/g;
const PIXELS_PER_UNIT = new Map(
  Object.entries({ '': 1, px: 1, pt: 4 / 3, pc: 16, in: 96, cm: 37.8, mm: 3.78, rem: 16, em: 16, '%': 0.16 }),
);
const WIDEST_PIXELS = 1000;
const WIDEST_INDENT_PERCENT = 25;
const LONGEST_PIXELS = 100;
const WIDEST_INLINE_EDGE = 16;

/** Keeps the declarations of a `style` attribute that `keep` accepts. It is handed lower-case property names. */
export function filterStyle(style: string, keep: (property: string, value: string) => boolean): string {
  const css = style.includes('/*') ? style.replace(/\/\*.*?(?:\*\/|$)/gs, ' ') : style;
  let kept = '';
  for (const declaration of css.match(DECLARATION) ?? []) {
    const colon = declaration.indexOf(':');
    if (colon < 1 || !keep(declaration.slice(0, colon).trim().toLowerCase(), declaration.slice(colon + 1))) continue;
    kept += kept === '' ? declaration : `;${declaration}`;
  }
  return kept.trim();
}

export function inertStyle(style: string, element: string): string {
  return filterStyle(style, (property, written) => {
    // Text can overflow a height, but a picture that kept only its width would be stretched.
    const isPictureHeight = property === 'height' && (element === 'img' || element === 'video');
    if (!isPictureHeight && !PROPERTIES.has(property) && !BOX_PROPERTY.test(property)) return false;
    const value = withoutColours(written);
    if (value.length > LONGEST_RUN || !PLAIN_VALUE.test(value)) return false;
    if (property === 'font-family' || property === 'font-weight') return true;
    NUMBER.lastIndex = 0;
    for (let match = NUMBER.exec(value); match !== null; match = NUMBER.exec(value)) {
      if (!isModest(property, Number(match[1]), match[2].toLowerCase())) return false;
    }
    return true;
  });
}

/** The lengths in a value that `inertStyle` has kept. Relative ones are taken to be of a 16px font. */
export function lengthsIn(value: string): { pixels: number; isRelative: boolean }[] {
  NUMBER.lastIndex = 0;
  return [...withoutColours(value).matchAll(NUMBER)].map(([, amount, unit]) => ({
    pixels: Number(amount) * (PIXELS_PER_UNIT.get(unit) ?? Number.POSITIVE_INFINITY),
    isRelative: unit === 'em' || unit === '%',
  }));
}

function withoutColours(value: string): string {
  return /[!#(]/.test(value) ? value.replace(/!\s*important\s*$/i, '').replace(COLOUR, ' ') : value;
}

/** Without the padding and borders that would cover the lines around an inline element. */
export function withoutWideEdges(style: string): string {
  if (!/padding|border/i.test(style)) return style;
  const isEdge = (property: string) => /^(?:padding|border)(?!.*radius)/.test(property);
  return filterStyle(
    style,
    (property, value) =>
      !isEdge(property) || lengthsIn(value.toLowerCase()).every(({ pixels }) => pixels <= WIDEST_INLINE_EDGE),
  );
}

function isModest(property: string, amount: number, unit: string): boolean {
  const pixels = amount * (PIXELS_PER_UNIT.get(unit) ?? Number.NaN);
  if (!(pixels >= 0)) return false;
  if (property === 'width' || property === 'max-width' || property === 'height')
    return unit === '%' ? amount <= 100 : pixels <= WIDEST_PIXELS;
  // Letters that are taller than their line paint over the lines around it.
  if (property === 'line-height')
    return unit === '%' ? amount >= 100 && amount <= 300 : !unit && amount >= 1 && amount <= 3;
  // So do an inline element's padding and border, and nesting can make an em any size.
  if (/^(?:padding|border)/.test(property) && (unit === 'em' || unit === '%')) return amount === 0;
  // Only a font's percentage is not of the whole width.
  return unit === '%' && property !== 'font-size' ? amount <= WIDEST_INDENT_PERCENT : pixels <= LONGEST_PIXELS;
}
