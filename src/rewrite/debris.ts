// What Word, Outlook, LibreOffice, Google Docs and Pages leave in HTML that is pasted or saved from them.
import { splitOnWhitespace } from '../base/whitespace.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Kind } from '../tree/layout.ts';
import { elementName } from '../tree/names.ts';
import { Tag } from '../tree/tags.ts';
import { textContent, textValue } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';
import { filterStyle } from './safe/style.ts';

const ID = new AttributeKey('id');
const COMMENT = /^\s*(?:\[(?:if|endif)|(?:Start|End)Fragment|\?xml)/i;
const CLASS = /^(?:Mso|WordSection\d|Section\d|Apple-|(?:SpellE|GramE|western|cjk|ctl|xl\d+)$)/;
const PROPERTY = /^(?:mso-|(?:font-family|font-size|line-height|margin(?:-\w+)?|page|tab-stops|text-autospace)$)/;

/** Whether a node is debris with all that it holds. */
export function isDebris(tree: Tree, id: number): boolean {
  if (tree.kind(id) === Kind.Comment) return COMMENT.test(textContent(tree, id));
  if (tree.kind(id) !== Kind.Element) return false;
  if (tree.tag(id) === Tag.style) return /mso-|\.Mso/.test(textContent(tree, id));
  return tree.tag(id) === Tag.p ? isBlank(tree, id) : elementName(tree, id) === 'xml';
}

/** Whether an element's tags are debris, like `<o:p>` or the `<b>` around all that is copied from Google Docs. */
export function isDebrisWrapper(tree: Tree, element: number, name: string): boolean {
  return name.includes(':') || (getAttribute(tree, element, ID)?.startsWith('docs-internal-guid') ?? false);
}

/** An attribute's value without debris, or `null` if nothing else is in it. */
export function withoutDebris(name: string, value: string, element: string): string | null {
  if (name === 'style') return filterStyle(value, (property) => !PROPERTY.test(property)) || null;
  if (name === 'class') {
    const kept = splitOnWhitespace(value).filter((word) => !CLASS.test(word));
    return kept.join(' ') || null;
  }
  if (element === 'font') return name === 'color' ? value : null;
  return /^(?:[ovwx]|xmlns):/.test(name) || (name === 'lang' && element === 'span') ? null : value;
}

/** A paragraph that only makes space. */
function isBlank(tree: Tree, paragraph: number): boolean {
  for (let id = paragraph + 1; id < tree.end(paragraph); id++) {
    const kind = tree.kind(id);
    if (kind === Kind.Text && textValue(tree, id).trim() !== '') return false;
    if (kind === Kind.Element && !/^(?:span|font|b|i|u|br|o:p)$/.test(elementName(tree, id))) return false;
  }
  return true;
}
