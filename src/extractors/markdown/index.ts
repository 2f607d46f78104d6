import { findElement } from '../../tree/document.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';
import { rootsOf, type Selection } from '../scope.ts';
import { codeBlock } from './code.ts';
import { Converter } from './converter.ts';
import { Destinations } from './urls.ts';
import { MarkdownWriter } from './writer.ts';

/** GitHub-flavoured Markdown of a page, a node or a selection, with absolute URLs where the page has an address. */
export function markdown(selection: Selection): string {
  let joined = '';
  for (const { tree, index, document } of rootsOf(selection, 'markdown')) {
    const part = markdownOf(tree, index, document.baseUrl);
    joined += joined === '' || part === '' ? part : `\n\n${part}`;
  }
  return joined;
}

export function markdownOf(tree: Tree, id: number, baseUrl: string | null): string {
  if (tree.htmlTag(id) === Tag.code && tree.htmlTag(tree.parent(id)) === Tag.pre) return codeBlock(tree, id).join('\n');
  // Many pages hide their body until a script has run, so it is asked directly.
  const body = id === ROOT ? findElement(tree, Tag.body) : NONE;
  const converter = new Converter(tree, body === NONE ? id : body, baseUrl);
  if (tree.kind(id) === Kind.Attribute || tree.kind(id) === Kind.Comment)
    converter.writer.addText(textContent(tree, id));
  return converter.convert();
}

export function markdownHeading(text: string): string {
  const writer = new MarkdownWriter(new Destinations(IDLE_TREE, null));
  writer.headingLevel = 1;
  writer.addText(text);
  return writer.finish();
}
