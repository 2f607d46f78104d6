import type { EncodingOptions } from '../base/encoding.ts';
import type { Limits } from '../base/limits.ts';
import { escapeXmlAttribute, escapeXmlText, NOT_XML, XML_DECLARATION } from '../base/xml.ts';
import { type Markup, parseTree } from '../html/parse.ts';
import { attributesOf, attributeValue } from '../tree/attributes.ts';
import { attributeNamespace, NAMESPACE_URIS, PREFIX_URIS } from '../tree/foreign-names.ts';
import { Kind, Namespace, ROOT } from '../tree/layout.ts';
import { elementName, localName } from '../tree/names.ts';
import { isVoid } from '../tree/tags.ts';
import { textContent, textValue } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';
import { type Visitor, walkContent } from '../tree/walk.ts';

export interface XmlOptions extends EncodingOptions, Limits {}

/** What some edition of XML refuses in a name without a prefix. Parsers follow different ones. */
const NOT_IN_NAME = /^[\d.-]|[^\w.\-À-ÖØ-öø-ÿА-яぁ-んァ-ヺ一-龥가-힣]|_(?=x[\dA-F]{4,}_)/gu;

/** A page as well-formed XML, in which HTML, SVG and MathML each have their namespace. */
export function xml(html: Markup, options: XmlOptions = {}): string {
  const tree = parseTree(html, { ...options, context: undefined });
  const writer = new XmlWriter(tree);
  walkContent(tree, ROOT, writer);
  return writer.xml;
}

/** `o:p` becomes `o_x003A_p`, as in SQL/XML, so that different names stay different. */
function xmlName(name: string): string {
  const code = (character: string) => (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');
  return name.replace(NOT_IN_NAME, (character) => `_x${code(character)}_`);
}

function xmlCharacters(text: string): string {
  return text.replace(NOT_XML, (character) => (character === '\f' ? ' ' : '\ufffd'));
}

class XmlWriter implements Visitor {
  xml = XML_DECLARATION;
  private readonly tree: Tree;
  private readonly namespaces: Namespace[] = [];

  constructor(tree: Tree) {
    this.tree = tree;
  }

  enter(id: number): boolean {
    const { tree } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Element) return this.startTag(id);
    if (kind === Kind.Text) this.xml += escapeXmlText(xmlCharacters(textValue(tree, id)));
    else if (kind === Kind.Comment)
      this.xml += `<!--${xmlCharacters(textContent(tree, id)).replace(/-(?=-|$)/g, '- ')}-->`;
    else if (kind === Kind.Instruction)
      this.xml += `<?${xmlName(localName(tree, id))} ${xmlCharacters(textContent(tree, id))}?>`;
    return false;
  }

  leave(element: number): void {
    this.namespaces.pop();
    this.xml += `</${xmlName(elementName(this.tree, element))}>`;
  }

  private startTag(element: number): boolean {
    const { tree } = this;
    const namespace = tree.namespace(element);
    const declaration = namespace === this.namespaces.at(-1) ? '' : ` xmlns="${NAMESPACE_URIS[namespace]}"`;
    const isEmpty =
      namespace === Namespace.Html ? isVoid(tree.tag(element)) : tree.contentStart(element) === tree.end(element);
    this.xml += `<${xmlName(elementName(tree, element))}${declaration}${this.attributes(element)}${isEmpty ? '/>' : '>'}`;
    if (!isEmpty) this.namespaces.push(namespace);
    return !isEmpty;
  }

  private attributes(element: number): string {
    const { tree } = this;
    let markup = '';
    let usesXlink = false;
    for (const [name, id] of attributesOf(tree, element)) {
      // In HTML these declare nothing. In XML they would move names to other namespaces.
      if (name === 'xmlns' || name.startsWith('xmlns:')) continue;
      const value = attributeValue(tree, id);
      const isXlink = attributeNamespace(name, tree.namespace(element)) === PREFIX_URIS.xlink;
      const isXml = name === 'xml:lang' || (name === 'xml:space' && (value === 'preserve' || value === 'default'));
      usesXlink ||= isXlink;
      markup += ` ${isXlink || isXml ? name : xmlName(name)}="${escapeXmlAttribute(xmlCharacters(value))}"`;
    }
    return usesXlink ? ` xmlns:xlink="${PREFIX_URIS.xlink}"${markup}` : markup;
  }
}
