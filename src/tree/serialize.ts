// https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments

import { escapeAttribute, escapeText } from '../base/escape.ts';
import { keepShape } from '../base/shapes.ts';
import { attributeName, attributeValue } from './attributes.ts';
import { Kind, ROOT } from './layout.ts';
import { elementName, localName } from './names.ts';
import { recentAttributeName, unrepeatedAttributes } from './output/attributes.ts';
import { HTML_TEXT, HTML_VALUE } from './output/escaping.ts';
import { Mark, openAttribute, openTag, writeEndTag } from './output/tags.ts';
import { TextBuilder } from './output/text-builder.ts';
import { markupStop } from './spans.ts';
import { flagsOf, isVoid, Tag, tagTable } from './tags.ts';
import { textContent, textValue } from './text-content.ts';
import { IDLE_TREE, type Tree } from './tree.ts';
import { type Visitor, walkContent } from './walk.ts';

const RAW_TEXT = tagTable([1, 'iframe noembed noframes plaintext script style xmp']);

/** Whether the text in this HTML element is written and read without character references. */
export function holdsRawText(tag: number): boolean {
  return flagsOf(RAW_TEXT, tag) !== 0;
}

/** Whether a parser drops a line break at the start of this HTML element. */
export function skipsNewline(tag: number): boolean {
  return tag === Tag.pre || tag === Tag.listing || tag === Tag.textarea;
}

export function attributeMarkup(name: string, value: string): string {
  return `${name}="${escapeAttribute(value)}"`;
}

export function innerHtml(tree: Tree, id: number): string {
  if (tree.source.type !== 'html') return innerSource(tree, id);
  const serializer = new Serializer(tree);
  walkContent(tree, id, serializer);
  return serializer.builder.finish();
}

export function outerHtml(tree: Tree, id: number): string {
  if (tree.xml !== null && tree.kind(id) === Kind.Text) return escapeText(textValue(tree, id));
  if (tree.source.type !== 'html') return tree.source.markup(tree.start(id), markupStop(tree, id));
  const serializer = new Serializer(tree);
  if (serializer.enter(id)) {
    walkContent(tree, id, serializer);
    serializer.leave(id);
  }
  return serializer.builder.finish();
}

/** XML is given as it is written. */
function innerSource(tree: Tree, id: number): string {
  const { source } = tree;
  if (tree.kind(id) !== Kind.Element) return id === ROOT ? source.markup(0, source.length) : '';
  const last = tree.contentStart(id) - 1;
  const start = source.find(Mark.Close, last === id ? tree.start(id) : markupStop(tree, last)) + 1;
  return source.markup(start, tree.split(id));
}

class Serializer implements Visitor {
  readonly builder: TextBuilder;
  private readonly tree: Tree;

  constructor(tree: Tree) {
    this.tree = tree;
    this.builder = new TextBuilder(tree.source);
  }

  enter(id: number): boolean {
    const { tree, builder } = this;
    switch (tree.kind(id)) {
      case Kind.Element:
        this.startTag(id);
        return !isVoid(tree.htmlTag(id));
      case Kind.Text:
        if (holdsRawText(tree.htmlTag(tree.parent(id)))) builder.add(textValue(tree, id));
        else HTML_TEXT.writeText(builder, tree, id);
        return false;
      case Kind.Attribute:
        builder.add(attributeMarkup(attributeName(tree, id), attributeValue(tree, id)));
        return false;
      case Kind.Comment:
        builder.add(`<!--${textContent(tree, id)}-->`);
        return false;
      case Kind.Instruction:
        builder.add(`<?${localName(tree, id)} ${textContent(tree, id)}?>`);
        return false;
      case Kind.Doctype:
        builder.add(`<!DOCTYPE ${localName(tree, id)}>`);
        return false;
      case Kind.Document:
      case Kind.Fragment:
        return true;
    }
  }

  leave(id: number): void {
    const { tree } = this;
    if (tree.kind(id) === Kind.Element) writeEndTag(this.builder, elementName(tree, id), tree.htmlTag(id));
  }

  private startTag(element: number): void {
    const { tree, builder } = this;
    openTag(builder, elementName(tree, element), tree.htmlTag(element));
    const end = tree.contentStart(element);
    const counted = unrepeatedAttributes(tree, element, end);
    for (let id = element + 1; id < end; id++) {
      if (counted?.has(id) === false) continue;
      openAttribute(builder, recentAttributeName(tree, id));
      HTML_VALUE.writeValue(builder, tree, id);
      builder.addCode(Mark.Quote);
    }
    builder.addCode(Mark.Close);
  }
}

keepShape(new Serializer(IDLE_TREE));
