// The attributes that default output may have, and the values that they may take.
import { isSafeUrl } from '../../base/url.ts';
import { splitOnWhitespace } from '../../base/whitespace.ts';
import { attributeValue } from '../../tree/attributes.ts';
import { Namespace } from '../../tree/layout.ts';
import type { Source } from '../../tree/source.ts';
import type { Tree } from '../../tree/tree.ts';
import { srcsetUrls } from '../../tree/urls/values.ts';
import { inertStyle } from './style.ts';

/** Gives the value to write, or `null` to leave the attribute out. */
type Rule = (value: string, element: string, idPrefix: string) => string | null;

/** Keeps an id from replacing an element or a global variable of the host page. */
export const ID_PREFIX = 'user-content-';
/** Stands for each URL whose start shows it to be safe. */
const USUAL_URL = '/';
const BITMAP = /^\s*data:image\/(?:png|gif|jpe?g|webp|avif|bmp)[;,]/i;

export const ANY_VALUE: Rule = (value) => value;
const prefixed = (name: string, prefix: string) => (name === '' || name.startsWith(prefix) ? name : prefix + name);
const id: Rule = (value, _, prefix) => prefixed(value, prefix);
const idList: Rule = (value, _, prefix) =>
  splitOnWhitespace(value)
    .map((name) => prefixed(name, prefix))
    .join(' ');
const fragment: Rule = (value, _, prefix) => (value.startsWith('#') ? `#${prefixed(value.slice(1), prefix)}` : null);

function url(value: string): string | null {
  return value === USUAL_URL || isSafeUrl(value) ? value : null;
}

const image = (value: string) => url(value) ?? (BITMAP.test(value) ? value : null);
const images: Rule = (value) => (srcsetUrls(value).every(({ href }) => image(href) !== null) ? value : null);
const link: Rule = (value, element, prefix) =>
  value === '#top' ? value : (fragment(value, element, prefix) ?? url(value));

/** A colour, or a reference to a gradient or the like of the same picture. */
const paint: Rule = (value, _, prefix) => {
  const target = /^url\(["']?#([\w.:-]+)["']?\)$/.exec(value)?.[1];
  if (target !== undefined) return `url(#${prefixed(target, prefix)})`;
  return /^(?:[\w\s#]*|(?:rgb|hsl)a?\([\w\s.,%/]*\))$/.test(value) ? value : null;
};

function on(elements: string, rule: Rule): Rule {
  const names = splitOnWhitespace(elements);
  return (value, element, prefix) => (names.includes(element) ? rule(value, element, prefix) : null);
}

function rules(...groups: [rule: Rule, names: string][]): Map<string, Rule> {
  return new Map(groups.flatMap(([rule, names]) => splitOnWhitespace(names).map((name) => [name, rule] as const)));
}

const COMMON: [Rule, string][] = [
  [ANY_VALUE, 'aria-hidden aria-label class dir hidden lang role title'],
  [id, 'id'],
  [idList, 'aria-describedby aria-labelledby'],
  [(value, element) => inertStyle(value, element) || null, 'style'],
];

const RULES = {
  [Namespace.Html]: rules(
    ...COMMON,
    [
      ANY_VALUE,
      `abbr alt bgcolor border cellpadding cellspacing clear color cols colspan controls coords datetime decoding
      default face height high hreflang kind label loading loop low max media min muted open optimum playsinline
      preload reversed rowspan rules scope shape size sizes span srclang start summary translate type valign value
      width`,
    ],
    // On these two it makes a float, which reaches into whatever follows.
    [(value, element) => (/^(?:img|table)$/.test(element) && /left|right/i.test(value) ? null : value), 'align'],
    [on('a area', link), 'href'],
    [on('a area', (value) => (value === '_blank' ? value : null)), 'target'],
    [on('a area', (value) => (/(?<!no)opener/i.test(value) ? null : value)), 'rel'],
    [on('a map', id), 'name'],
    [on('audio img source track video', image), 'src poster'],
    // A picture that loads lazily has only a placeholder in `src`.
    [on('img', image), 'data-src'],
    [on('img source', images), 'data-srcset srcset'],
    [url, 'cite'],
    [fragment, 'usemap'],
    [idList, 'headers'],
  ),
  [Namespace.Svg]: rules(
    ...COMMON,
    [
      ANY_VALUE,
      `clip-rule clipPathUnits cx cy d display dominant-baseline dx dy fill-opacity fill-rule font-family font-size
      font-style font-weight fx fy gradientTransform gradientUnits height markerHeight markerUnits markerWidth
      maskContentUnits maskUnits offset opacity orient patternContentUnits patternTransform patternUnits points
      preserveAspectRatio r refX refY rx ry spreadMethod startOffset stop-opacity stroke-dasharray stroke-dashoffset
      stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width text-anchor version viewBox
      visibility width x x1 x2 xmlns y y1 y2`,
    ],
    [paint, 'clip-path color fill marker-end marker-mid marker-start mask stop-color stroke'],
    // The picture clips what is in it, but could itself be moved over the page.
    [(value, element) => (element === 'svg' ? null : value), 'transform'],
    [
      (value, element, prefix) =>
        (element === 'a' ? link : element === 'image' ? image : fragment)(value, element, prefix),
      'href xlink:href',
    ],
  ),
  [Namespace.MathMl]: rules(...COMMON, [
    ANY_VALUE,
    `accent accentunder alttext close columnalign columnspan display displaystyle encoding fence form largeop
    mathvariant movablelimits notation open rowalign rowspan separator separators stretchy symmetric xmlns`,
  ]),
};

/** How an attribute can stand in someone else's page, if it can at all. */
export function ruleFor(name: string, namespace: Namespace): Rule | undefined {
  return RULES[namespace].get(name);
}

/** An attribute's value, or a stand-in on which its rule alone keeps or drops it. */
export function judgedValue(tree: Tree, attribute: number, name: string): string {
  const start = tree.split(attribute);
  const isUrl = (name === 'href' || name === 'src') && start < tree.stop(attribute);
  return isUrl && startsSafely(tree.source, start) ? USUAL_URL : attributeValue(tree, attribute);
}

function startsSafely(source: Source, at: number): boolean {
  return (
    source.spells(at, '/') || source.spells(at, 'https:') || source.spells(at, 'http:') || source.spells(at, '../')
  );
}

/** Whether the first character of an id shows that it needs the prefix, as is usual. */
export function lacksPrefix(tree: Tree, attribute: number): boolean {
  const start = tree.split(attribute);
  return start < tree.stop(attribute) && !tree.source.spells(start, ID_PREFIX[0]) && !tree.source.spells(start, '&');
}
