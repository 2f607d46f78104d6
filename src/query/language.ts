import { asciiLowerCase } from '../base/strings.ts';
import { Kind, Namespace, NONE, ROOT } from '../tree/layout.ts';
import { Tag } from '../tree/tags.ts';
import { textValue } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';
import { COMPARISONS } from './attribute-tests.ts';
import { ancestorsOrSelf, attributeOf, keywordOf } from './markup.ts';
import { Memo, type Run } from './run.ts';

/** `xml:lang` counts only where the parser puts it in the XML namespace. */
function xmlLanguage(tree: Tree, id: number): string | null {
  return tree.namespace(id) === Namespace.Html ? null : keywordOf(tree, id, 'xml:lang');
}

function ownLanguage(tree: Tree, id: number): string | null {
  return xmlLanguage(tree, id) ?? (tree.namespace(id) === Namespace.MathMl ? null : keywordOf(tree, id, 'lang'));
}

const withLanguage = ancestorsOrSelf(({ tree }, id) => ownLanguage(tree, id) !== null);
const withXmlLanguage = ancestorsOrSelf(({ tree }, id) => xmlLanguage(tree, id) !== null);

const pageLanguage = new Memo(({ tree }) => {
  for (let id = tree.end(ROOT) - 1; id > ROOT; id--) {
    if (tree.htmlTag(id) !== Tag.meta || keywordOf(tree, id, 'http-equiv') !== 'content-language') continue;
    const language = keywordOf(tree, id, 'content');
    if (language !== null) return language;
  }
  return '';
});

/** CSS's `:lang()`. */
export function hasLanguage(run: Run, element: number, range: string): boolean {
  const holder = withLanguage.first(run, element);
  const language = holder === NONE ? pageLanguage.of(run) : ownLanguage(run.tree, holder);
  if (!language) return range === '';
  const wanted = asciiLowerCase(range);
  return wanted.includes('*') ? fitsWildcards(language, wanted) : COMPARISONS['|='](language, wanted);
}

/** The extended filtering of RFC 4647, by which `*-CH` matches `de-Latn-CH`. */
function fitsWildcards(language: string, range: string): boolean {
  const [first, ...wanted] = range.split('-');
  const [primary, ...subtags] = language.split('-');
  const missing = wanted.filter((subtag) => subtag !== '*');
  for (const subtag of subtags) {
    if (subtag === missing[0]) missing.shift();
    else if (subtag.length === 1) break;
  }
  return (first === '*' || first === primary) && missing.length === 0;
}

/** XPath's `lang()`, which reads `xml:lang` alone. */
export function hasXmlLanguage(run: Run, node: number, range: string): boolean {
  const holder = withXmlLanguage.first(run, node);
  return holder !== NONE && COMPARISONS['|='](xmlLanguage(run.tree, holder) as string, asciiLowerCase(range));
}

// https://html.spec.whatwg.org/multipage/dom.html#the-directionality
function ownDirection(tree: Tree, id: number): string | null {
  if (tree.namespace(id) !== Namespace.Html) return null;
  const written = keywordOf(tree, id, 'dir');
  if (written === 'ltr' || written === 'rtl' || written === 'auto') return written;
  if (tree.tag(id) === Tag.input && keywordOf(tree, id, 'type') === 'tel') return 'ltr';
  return tree.tag(id) === Tag.bdi ? 'auto' : null;
}

const withDirection = ancestorsOrSelf(({ tree }, id) => ownDirection(tree, id) !== null);
const directions = new Memo(() => new Map<number, string>());

/** CSS's `:dir()`. */
export function hasDirection(run: Run, element: number, wanted: string): boolean {
  const holder = withDirection.first(run, element);
  if (holder === NONE) return wanted === 'ltr';
  const known = directions.of(run);
  if (!known.has(holder)) {
    const own = ownDirection(run.tree, holder) as string;
    known.set(holder, own === 'auto' ? (directionOfContent(run.tree, holder) ?? 'ltr') : own);
  }
  return known.get(holder) === wanted;
}

function directionOfContent(tree: Tree, element: number): string | undefined {
  if (tree.tag(element) === Tag.input) return directionOfText(attributeOf(tree, element, 'value') ?? '');
  for (let id = element + 1; id < tree.end(element); id++) {
    if (tree.kind(id) === Kind.Text) {
      const direction = directionOfText(textValue(tree, id));
      if (direction) return direction;
    } else if (tree.kind(id) === Kind.Element && hasDirectionApart(tree, id)) {
      id = tree.end(id) - 1;
    }
  }
  return undefined;
}

function hasDirectionApart(tree: Tree, id: number): boolean {
  const tag = tree.htmlTag(id);
  return tag === Tag.script || tag === Tag.style || tag === Tag.textarea || ownDirection(tree, id) !== null;
}

/** The first letter or direction mark decides. Unicode keeps these blocks for scripts written from the right. */
function directionOfText(text: string): string | undefined {
  const strong = /[\p{L}\u200e\u200f]/u.exec(text)?.[0];
  const fromRight = /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
  return strong && (fromRight.test(strong) ? 'rtl' : 'ltr');
}
