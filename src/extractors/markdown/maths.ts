// Formulas as TeX, from MathML and from what KaTeX, MathJax and MediaWiki leave in a page.
import { oneLine } from '../../base/whitespace.ts';
import { AttributeKey, findAttribute, getAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { childrenOf } from '../../tree/walk.ts';
import { classesOf } from './classes.ts';

export interface Formula {
  tex: string;
  isBlock: boolean;
}

const [ALT, ALT_TEXT, CLASS, DISPLAY, ENCODING, TYPE] = 'alt alttext class display encoding type'
  .split(' ')
  .map((name) => new AttributeKey(name));
const FORMULA_CLASS_STARTS = ['mwe', 'latex', 'math', 'tex'];
const DEEPEST_MATHML = 40;
const MATHML_FORMS: Record<string, (parts: string[]) => string> = {
  mfrac: ([above, below]) => `\\frac{${above}}{${below}}`,
  mroot: ([base, index]) => `\\sqrt[${index}]{${base}}`,
  msub: ([base, below]) => `${base}_{${below}}`,
  msup: ([base, above]) => `${base}^{${above}}`,
  munder: ([base, below]) => `\\underset{${below}}{${base}}`,
  mover: ([base, above]) => `\\overset{${above}}{${base}}`,
  msubsup: ([base, below, above]) => `${base}_{${below}}^{${above}}`,
  munderover: ([base, below, above]) => `${base}_{${below}}^{${above}}`,
  msqrt: (parts) => `\\sqrt{${parts.join('')}}`,
  mfenced: (parts) => `(${parts.join(',')})`,
  mtable: (rows) => `\\begin{matrix}${rows.join(' \\\\ ')}\\end{matrix}`,
  mtr: (cells) => cells.join(' & '),
  semantics: ([shown]) => shown,
};

export function formulaOfMathMl(tree: Tree, math: number): Formula {
  const tex = annotatedTex(tree, math) ?? getAttribute(tree, math, ALT_TEXT) ?? texOf(tree, math, 0);
  return { tex, isBlock: getAttribute(tree, math, DISPLAY) === 'block' };
}

/** KaTeX draws each formula a second time, in the element after the one that holds its MathML. */
export function drawnCopyOf(tree: Tree, math: number): number {
  const holder = tree.parent(math);
  return classesOf(tree, holder) === 'katex-mathml' ? tree.nextSibling(holder) : NONE;
}

export function formulaOfScript(tree: Tree, script: number): Formula | null {
  if (tree.end(script) - script < 3) return null;
  const type = getAttribute(tree, script, TYPE);
  return type?.startsWith('math/tex') ? { tex: textContent(tree, script), isBlock: type.includes('display') } : null;
}

export function formulaOfImage(tree: Tree, image: number): Formula | null {
  const names = findAttribute(tree, image, CLASS);
  if (names === NONE || !FORMULA_CLASS_STARTS.some((start) => tree.source.has(tree.split(names), start))) return null;
  const classes = classesOf(tree, image);
  const tex = /^(?:mwe-math-fallback|(?:latex|math|tex)(?: |$))/.test(classes) ? getAttribute(tree, image, ALT) : null;
  return tex ? { tex, isBlock: classes.includes('image-display') } : null;
}

/** For text that a script was to typeset, such as `\(x^2\)`. */
export function formulaOfText(tree: Tree, text: number): Formula | null {
  if (!/\b(?:math|arithmatex)\b/.test(classesOf(tree, tree.parent(text)))) return null;
  const match = /^\\([([])(.*)\\[)\]]$/s.exec(textContent(tree, text).trim());
  return match && { tex: match[2], isBlock: match[1] === '[' };
}

/** TeX ignores the spaces that this adds, which keep a renderer without maths from finding tags or links in it. */
export function formulaMarkup({ tex, isBlock }: Formula, isInCell: boolean): string {
  const line = oneLine(tex.replace(/[^\P{Cc}\s]|`/gu, '')).replace(/^\{\\displaystyle (.*)\}$/, '$1');
  const inert = line.replace(/<(?! )|\](?=[([:])/g, '$& ').replace(/(?<!\\)\$/g, '\\$');
  const body = (isInCell ? inert.replaceAll('\\|', '\\Vert ').replaceAll('|', '\\vert ') : inert).trim();
  const fence = isBlock ? '$$' : '$';
  return body === '' ? '' : fence + body + fence;
}

function annotatedTex(tree: Tree, math: number): string | null {
  for (let id = math; id < tree.end(math); id++) {
    if (tree.tag(id) === Tag.annotation && /tex$/i.test(getAttribute(tree, id, ENCODING) ?? ''))
      return textContent(tree, id);
  }
  return null;
}

function texOf(tree: Tree, id: number, depth: number): string {
  const children = childrenOf(tree, id).filter((child) => tree.kind(child) === Kind.Element);
  if (children.length === 0 || depth === DEEPEST_MATHML) {
    const text = oneLine(textContent(tree, id))
      .replaceAll('\\', '∖')
      .replace(/[{}%#&_^]/g, '\\$&');
    return tree.tag(id) === Tag.mtext && text !== '' ? `\\text{${text}}` : text;
  }
  const parts = children.map((child) => texOf(tree, child, depth + 1));
  const name = tree.tagNames.nameOf(tree.tag(id));
  const isComplete =
    parts.length >= (/^m(?:subsup|underover)$/.test(name) ? 3 : /^m(?:frac|root|su.|under|over)$/.test(name) ? 2 : 1);
  return isComplete && Object.hasOwn(MATHML_FORMS, name) ? MATHML_FORMS[name](parts) : parts.join('');
}
