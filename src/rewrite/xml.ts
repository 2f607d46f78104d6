import type { EncodingOptions } from '../base/encoding.ts';
import type { Limits } from '../base/limits.ts';
import { checkedOptions } from '../base/options.ts';
import { keepShape } from '../base/shapes.ts';
import { escapeXmlAttribute, escapeXmlText, NOT_XML, XML_DECLARATION } from '../base/xml.ts';
import { type Markup, parseTree } from '../html/parse.ts';
import { attributeValue } from '../tree/attributes.ts';
import { attributeNamespace, NAMESPACE_URIS, PREFIX_URIS } from '../tree/foreign-names.ts';
import { Kind, Namespace, ROOT } from '../tree/layout.ts';
import { elementName, localName } from '../tree/names.ts';
import { recentAttributeName, unrepeatedAttributes } from '../tree/output/attributes.ts';
import { Escaping } from '../tree/output/escaping.ts';
import { Mark, openAttribute, openTag, writeEndTag } from '../tree/output/tags.ts';
import { TextBuilder } from '../tree/output/text-builder.ts';
import { isVoid, KNOWN_TAGS } from '../tree/tags.ts';
import { textContent } from '../tree/text-content.ts';
import { IDLE_TREE, type Tree } from '../tree/tree.ts';
import { type Visitor, walkContent } from '../tree/walk.ts';

export interface XmlOptions extends EncodingOptions, Limits {}

/** What some edition of XML refuses in a name without a prefix. Parsers follow different ones. */
const NOT_IN_NAME = /^[\d.-]|[^\w.\-À-ÖØ-öø-ÿА-яぁ-んァ-ヺ一-龥가-힣]|_(?=x[\dA-F]{4}[\dA-F]*_)/gu;

const CONTROLS = String.fromCharCode(...new Array(0x20).keys());
/** XML lacks lone surrogates, U+FFFE and U+FFFF. */
const BEYOND_XML: [string, string] = ['\xff', '\xef'];

const XML_TEXT = new Escaping({
  decoding: 'text',
  escape: (text) => escapeXmlText(xmlCharacters(text)),
  escaped: `<>${CONTROLS.replace('\t\n', '')}`,
  beyondAscii: BEYOND_XML,
});
const XML_VALUE = new Escaping({
  decoding: 'attributeValue',
  escape: (value) => escapeXmlAttribute(xmlCharacters(value)),
  escaped: `<>"${CONTROLS}`,
  beyondAscii: BEYOND_XML,
});

/** A page as well-formed XML, in which HTML, SVG and MathML each have their namespace. */
export function xml(html: Markup, options: XmlOptions = {}): string {
  const tree = parseTree(html, { ...checkedOptions(options), context: undefined });
  const writer = new XmlWriter(tree);
  writer.builder.addShort(XML_DECLARATION);
  walkContent(tree, ROOT, writer);
  return writer.builder.finish();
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
  readonly builder: TextBuilder;
  private readonly tree: Tree;
  private readonly xmlNames = new Map<string, string>();

  constructor(tree: Tree) {
    this.tree = tree;
    this.builder = new TextBuilder(tree.source);
  }

  enter(id: number): boolean {
    const { tree, builder } = this;
    const kind = tree.kind(id);
    if (kind === Kind.Element) return this.startTag(id);
    if (kind === Kind.Text) XML_TEXT.writeText(builder, tree, id);
    else if (kind === Kind.Comment)
      builder.add(`<!--${xmlCharacters(textContent(tree, id)).replace(/-(?=-|$)/g, '- ')}-->`);
    else if (kind === Kind.Instruction)
      builder.add(`<?${xmlName(localName(tree, id))} ${xmlCharacters(textContent(tree, id))}?>`);
    return false;
  }

  leave(element: number): void {
    writeEndTag(this.builder, this.nameOf(element), this.tree.htmlTag(element));
  }

  private startTag(element: number): boolean {
    const { tree, builder } = this;
    const namespace = tree.namespace(element);
    const parent = tree.parent(element);
    openTag(builder, this.nameOf(element), tree.htmlTag(element));
    if (parent === ROOT || namespace !== tree.namespace(parent)) this.declare('xmlns', NAMESPACE_URIS[namespace]);
    const end = tree.contentStart(element);
    if (namespace !== Namespace.Html && this.usesXlink(element, end)) this.declare('xmlns:xlink', PREFIX_URIS.xlink);
    const counted = unrepeatedAttributes(tree, element, end);
    for (let id = element + 1; id < end; id++) if (counted?.has(id) !== false) this.attribute(id, namespace);
    const isEmpty = namespace === Namespace.Html ? isVoid(tree.tag(element)) : end === tree.end(element);
    if (isEmpty) builder.addCode(Mark.Slash);
    builder.addCode(Mark.Close);
    return !isEmpty;
  }

  private declare(name: string, uri: string): void {
    openAttribute(this.builder, name);
    this.builder.addShort(uri);
    this.builder.addCode(Mark.Quote);
  }

  private usesXlink(element: number, end: number): boolean {
    const { tree } = this;
    for (let id = element + 1; id < end; id++)
      if (isXlink(recentAttributeName(tree, id), tree.namespace(element))) return true;
    return false;
  }

  private attribute(id: number, namespace: Namespace): void {
    const { tree, builder } = this;
    const name = recentAttributeName(tree, id);
    // In HTML these declare nothing. In XML they would move names to other namespaces.
    if (name === 'xmlns' || name.startsWith('xmlns:')) return;
    const isXml =
      name === 'xml:lang' || (name === 'xml:space' && /^(?:preserve|default)$/.test(attributeValue(tree, id)));
    openAttribute(builder, isXml || isXlink(name, namespace) ? name : this.allowedName(name));
    XML_VALUE.writeValue(builder, tree, id);
    builder.addCode(Mark.Quote);
  }

  private nameOf(element: number): string {
    const name = elementName(this.tree, element);
    return this.tree.tag(element) < KNOWN_TAGS ? name : this.allowedName(name);
  }

  private allowedName(name: string): string {
    let allowed = this.xmlNames.get(name);
    if (allowed === undefined) {
      allowed = xmlName(name);
      this.xmlNames.set(name, allowed);
    }
    return allowed;
  }
}

function isXlink(attributeName: string, owner: Namespace): boolean {
  return attributeNamespace(attributeName, owner) === PREFIX_URIS.xlink;
}

keepShape(new XmlWriter(IDLE_TREE));
