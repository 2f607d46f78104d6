import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { readableText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { classesOf } from './classes.ts';

const NAMING = ['data-language', 'data-lang'].map((name) => new AttributeKey(name));
/** How highlighters and site generators name a language in a class. */
const LANGUAGE_CLASS =
  /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-|text-)?|brush: ?|sourceCode |hljs (?!lang))([\w+#.-]+)/;
/** Some give only the name, which is known by being a common one. */
const BARE_CLASS =
  /(?:^|\s)(bash|cpp|css|go|html|java|javascript|js|json|php|python|ruby|rust|sql|typescript|xml|yaml)(?:\s|$)/;
const NO_LANGUAGE = /^(?:default|none|undefined|auto|plain(?:text)?|notranslate|wrapper|container)$/;
const WRAPPERS_SEARCHED = 2;

/** The lines of a fenced block for preformatted text; none if it is blank. */
export function codeBlock(tree: Tree, element: number): string[] {
  const code = readableText(tree, element).replace(/^\n+/, '').trimEnd();
  if (code === '') return [];
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return [fence + languageOf(tree, element), ...code.split(/\r\n?|\n/), fence];
}

function languageOf(tree: Tree, pre: number): string {
  let code = tree.firstChild(pre);
  while (code !== NONE && tree.htmlTag(code) !== Tag.code) code = tree.nextSibling(code);
  const elements = code === NONE ? [pre] : [code, pre];
  for (let id = tree.parent(pre), count = 0; id !== NONE && count < WRAPPERS_SEARCHED; id = tree.parent(id), count++) {
    if (tree.kind(id) === Kind.Element && tree.htmlTag(id) !== Tag.body && tree.htmlTag(id) !== Tag.html)
      elements.push(id);
  }
  for (const element of elements) {
    const named = NAMING.map((key) => getAttribute(tree, element, key)).find(
      (name) => name && /^[\w+#.-]+$/.test(name),
    );
    const language = (named ?? LANGUAGE_CLASS.exec(classesOf(tree, element))?.[1])?.toLowerCase();
    if (language !== undefined && !NO_LANGUAGE.test(language)) return language;
  }
  return BARE_CLASS.exec(`${code === NONE ? '' : classesOf(tree, code)} ${classesOf(tree, pre)}`)?.[1] ?? '';
}
