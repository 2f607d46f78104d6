import { UsageError } from '../base/errors.ts';
import { cssQueryFor, xpathQuery } from '../query/index.ts';
import { attributeKey, attributesOf, attributeValue, getAttribute } from '../tree/attributes.ts';
import { Kind, NONE } from '../tree/layout.ts';
import { localName, namespaceUri } from '../tree/names.ts';
import { readableText } from '../tree/readable-text.ts';
import { innerHtml, outerHtml } from '../tree/serialize.ts';
import { markupStop } from '../tree/spans.ts';
import { textContent } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';
import type { Document } from './document.ts';

/** Where a node's markup is: `document.sourceText.slice(start, end)`. Lines and columns count from 1. */
export interface SourceRange {
  start: number;
  end: number;
  line: number;
  column: number;
}

export type XPathResult = Node[] | string | number | boolean;
/** The values of `$name` in an expression. */
export type XPathVariables = Record<string, XPathResult | Node>;

const NODE_TYPES = [
  'element',
  'attribute',
  'text',
  'comment',
  'instruction',
  'doctype',
  'document',
  'fragment',
] as const;
export type NodeType = (typeof NODE_TYPES)[number];

/** A handle on one node of a document. The same node always has the same handle. */
export class Node {
  declare readonly document: Document;
  /** @internal */
  declare readonly tree: Tree;
  /** The node's id in `tree`. @internal */
  declare readonly index: number;

  /** @internal */
  constructor(document: Document | null, tree: Tree, index: number) {
    this.document = document ?? (this as Node as Document);
    this.tree = tree;
    this.index = index;
  }

  /** The matches below this node, in document order. `::attr(name)` gives attributes, `::text` text nodes. */
  css(selector: string): Node[] {
    return this.document.nodesAt(cssQueryFor(this.tree, selector).select(this.tree, this.index));
  }

  /** The nodes that an expression selects from this one, in document order. */
  xpath(expression: string, variables?: XPathVariables): Node[] {
    return this.document.nodesAt(
      xpathQuery(expression).select(this.tree, this.index, variables && this.toIds(variables)),
    );
  }

  /** The value of an expression of any type. */
  evaluate(expression: string, variables?: XPathVariables): XPathResult {
    const result = xpathQuery(expression).evaluate(this.tree, this.index, variables && this.toIds(variables));
    return Array.isArray(result) ? this.document.nodesAt(result) : result;
  }

  /** Whether this is an element that a CSS selector matches. */
  matches(selector: string): boolean {
    const query = cssQueryFor(this.tree, selector);
    return this.tree.kind(this.index) === Kind.Element && query.matches(this.tree, this.index);
  }

  /** This element or its nearest ancestor that a CSS selector matches. */
  closest(selector: string): Node | null {
    let node: Node | null = this;
    while (node !== null && !node.matches(selector)) node = node.parent;
    return node;
  }

  get type(): NodeType {
    return NODE_TYPES[this.tree.kind(this.index)];
  }

  /** The local name as in the DOM, or `#text`, `#comment`, `#document`. */
  get name(): string {
    return localName(this.tree, this.index);
  }

  get namespace(): string | null {
    return namespaceUri(this.tree, this.index);
  }

  /** An attribute's decoded value, or `null`. */
  attr(name: string): string | null {
    return getAttribute(this.tree, this.index, attributeKey(name));
  }

  get attrs(): Record<string, string> {
    const { tree } = this;
    return Object.fromEntries(
      Array.from(attributesOf(tree, this.index), ([name, id]) => [name, attributeValue(tree, id)]),
    );
  }

  /** What a reader sees. Blocks and `<br>` break lines; scripts, styles and hidden descendants are left out. */
  get text(): string {
    return readableText(this.tree, this.index);
  }

  get textContent(): string {
    return textContent(this.tree, this.index);
  }

  get innerHTML(): string {
    return innerHtml(this.tree, this.index);
  }

  get outerHTML(): string {
    return outerHtml(this.tree, this.index);
  }

  /** An attribute's parent is its element. */
  get parent(): Node | null {
    const parent = this.tree.parent(this.index);
    return parent === NONE ? null : this.document.nodeAt(parent);
  }

  /** The child elements. */
  get children(): Node[] {
    return this.childNodes.filter((child) => this.tree.kind(child.index) === Kind.Element);
  }

  /** All children, text and comments included. */
  get childNodes(): Node[] {
    const { tree } = this;
    const ids: number[] = [];
    for (let id = tree.firstChild(this.index); id !== NONE; id = tree.nextSibling(id)) ids.push(id);
    return this.document.nodesAt(ids);
  }

  /** The fragment that holds a `<template>`'s content, which queries do not enter; `null` for other nodes. */
  get content(): Node | null {
    const content = this.tree.contentOf(this.index);
    return content === this.index ? null : this.document.nodeAt(content);
  }

  /** `null` for a node that the parser supplied. */
  get source(): SourceRange | null {
    const { tree, index } = this;
    if (tree.isImplied(index)) return null;
    const { positions } = this.document;
    const start = positions.textOffset(tree.start(index));
    return { start, end: positions.textOffset(markupStop(tree, index)), ...positions.locate(start) };
  }

  toString(): string {
    return this.outerHTML;
  }

  toJSON(): string {
    return this.outerHTML;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    const html = this.outerHTML;
    return `${this.constructor.name} ${JSON.stringify(html.length > 80 ? html.slice(0, 79).concat('…') : html)}`;
  }

  private toIds(variables: XPathVariables): Record<string, string | number | boolean | number[]> {
    const entries = Object.entries(variables).map(([name, value]) => {
      if (typeof value !== 'object') return [name, value];
      const nodes = [value].flat();
      if (nodes.some((node) => node?.tree !== this.tree)) {
        throw new UsageError(`$${name} must be a string, a number, a boolean, or nodes of the same document`);
      }
      return [name, [...new Set(nodes.map((node) => node.index))].sort((a, b) => a - b)];
    });
    return Object.fromEntries(entries);
  }
}
