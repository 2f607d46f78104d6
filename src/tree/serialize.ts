// https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments

import { escapeAttribute, escapeText } from '../base/escape.ts';
import { keepShape } from '../base/shapes.ts';
import { attributeName, attributesOf, attributeValue } from './attributes.ts';
import { Kind } from './layout.ts';
import { elementName, localName } from './names.ts';
import { flagsOf, isVoid, tagTable } from './tags.ts';
import { textContent, textValue } from './text-content.ts';
import { IDLE_TREE, type Tree } from './tree.ts';
import { type Visitor, walkContent } from './walk.ts';

const RAW_TEXT = tagTable([1, 'iframe noembed noframes plaintext script style xmp']);

/** Whether the text in this HTML element is written and read without character references. */
export function holdsRawText(tag: number): boolean {
  return flagsOf(RAW_TEXT, tag) !== 0;
}

export function attributeMarkup(name: string, value: string): string {
  return `${name}="${escapeAttribute(value)}"`;
}

export function innerHtml(tree: Tree, id: number): string {
  const serializer = new Serializer(tree);
  walkContent(tree, id, serializer);
  return serializer.html;
}

export function outerHtml(tree: Tree, id: number): string {
  const serializer = new Serializer(tree);
  if (serializer.enter(id)) {
    walkContent(tree, id, serializer);
    serializer.leave(id);
  }
  return serializer.html;
}

class Serializer implements Visitor {
  html = '';
  private readonly tree: Tree;

  constructor(tree: Tree) {
    this.tree = tree;
  }

  enter(id: number): boolean {
    const { tree } = this;
    switch (tree.kind(id)) {
      case Kind.Element:
        this.html += `<${elementName(tree, id)}${this.attributes(id)}>`;
        return !isVoid(tree.htmlTag(id));
      case Kind.Attribute:
        this.html += this.attribute(attributeName(tree, id), id);
        return false;
      case Kind.Text: {
        const text = textValue(tree, id);
        this.html += holdsRawText(tree.htmlTag(tree.parent(id))) ? text : escapeText(text);
        return false;
      }
      case Kind.Comment:
        this.html += `<!--${textContent(tree, id)}-->`;
        return false;
      case Kind.Instruction:
        this.html += `<?${localName(tree, id)} ${textContent(tree, id)}?>`;
        return false;
      case Kind.Doctype:
        this.html += `<!DOCTYPE ${localName(tree, id)}>`;
        return false;
      case Kind.Document:
      case Kind.Fragment:
        return true;
    }
  }

  leave(id: number): void {
    if (this.tree.kind(id) === Kind.Element) this.html += `</${elementName(this.tree, id)}>`;
  }

  private attributes(element: number): string {
    if (this.tree.contentStart(element) === element + 1) return '';
    let html = '';
    for (const [name, id] of attributesOf(this.tree, element)) html += ` ${this.attribute(name, id)}`;
    return html;
  }

  private attribute(name: string, id: number): string {
    return attributeMarkup(name, attributeValue(this.tree, id));
  }
}

keepShape(new Serializer(IDLE_TREE));
