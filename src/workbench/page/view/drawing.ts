import type { Marks, PageView } from '../../protocol.ts';
import { HUES } from '../controls.tsx';

const ROOT = 0;
const MARK = 'data-tagsift-mark';
const HTML = 'http://www.w3.org/1999/xhtml';
const XLINK = 'http://www.w3.org/1999/xlink';

const tint = (name: string, hue: number, width: number, strength: number) =>
  `[${MARK}~=${name}] { outline: ${width}px solid oklch(0.62 0.15 ${hue}) !important; outline-offset: 0 !important;
    box-shadow: inset 0 0 0 100vmax oklch(0.7 0.16 ${hue} / ${strength}) !important }`;

/** In a layer, these outrank whatever the page calls important. Later rules win. */
const STYLES = `@layer tagsift {
  * { cursor: crosshair !important; pointer-events: auto !important; user-select: none !important; scroll-behavior: auto !important }
  html { overflow: auto !important }
  iframe, embed, object, :disabled { pointer-events: none !important }
  [${MARK}~=record] { outline: 1.5px dashed oklch(0.6 0.1 185) !important; outline-offset: -1px !important }
  ${HUES.map((hue, column) => tint(`field-${column}`, hue, 1, 0.16)).join('\n')}
  [${MARK}~=selected] { outline-width: 2px !important }
  ${tint('link', 185, 2, 0.2)}
  ${tint('found', 85, 2, 0.35)}
}`;
const PLAIN_STYLES = 'body { font: 14px/1.4 system-ui; margin: 16px } img, svg { max-width: 160px; max-height: 120px }';

/** An element's own texts that are not blank. */
export const textsOf = ({ childNodes }: Element) =>
  [...childNodes].filter((child) => child.nodeType === Node.TEXT_NODE && child.nodeValue?.trim());

/** A page, built node by node in a frame. Nothing is parsed there, so each element is the one of the server's tree. */
export class Drawing {
  readonly document: Document;
  private readonly nodes = new Map<number, Element>();
  private readonly ids = new Map<Element, number>();
  private readonly isTree: boolean;
  private marked = new Map<number, string>();
  private hasRecords: boolean | undefined;

  constructor(document: Document, { nodes, isTree }: PageView, isPlain: boolean) {
    this.isTree = isTree;
    this.document = document;
    const top = document.createDocumentFragment();
    for (const node of nodes) {
      const parent = node[1] === ROOT ? top : this.nodes.get(node[1]);
      if (node.length === 3) {
        if (!(isPlain && parent?.nodeName.toLowerCase() === 'style')) parent?.append(node[2]);
        continue;
      }
      const [id, , namespace, name, attributes] = node;
      const element = createElement(document, namespace, name);
      for (const [key, value] of attributes) {
        if (!(isPlain && (key === 'style' || name === 'link'))) setAttribute(element, key, value);
      }
      this.nodes.set(id, element);
      if (id > ROOT) this.ids.set(element, id);
      parent?.append(element);
    }
    document.documentElement.replaceWith(top);
    const sheet = new (document.defaultView as Window & typeof globalThis).CSSStyleSheet();
    sheet.replaceSync(isPlain ? STYLES + PLAIN_STYLES : STYLES);
    document.adoptedStyleSheets = [sheet];
  }

  /** The element itself, unless it is only a part of how a node is drawn. */
  pickable(element: Element | null | undefined): Element | undefined {
    return !element || this.ids.has(element) ? (element ?? undefined) : this.pickable(element.parentElement);
  }

  idOf(element: Element): number | undefined {
    return this.ids.get(element);
  }

  elementOf(id: number | undefined): Element | undefined {
    return id === undefined ? undefined : this.nodes.get(id);
  }

  /** The elements that show a text or a picture of their own, in order. */
  values(): Element[] {
    const hasText = (one: Element) => (this.isTree ? one.className === 'leaf' : textsOf(one).length > 0);
    return [...this.ids.keys()].filter(
      (one) => (one.localName === 'img' || hasText(one)) && one.checkVisibility({ visibilityProperty: true }),
    );
  }

  /** Touches only the elements whose marks change. */
  mark(marks: Marks | undefined, selected: number, found: number[]): void {
    const wanted = new Map<number, string>();
    const add = (ids: number[] | undefined, name: string) => {
      for (const id of ids ?? []) wanted.set(id, `${wanted.get(id) ?? ''} ${name}`);
    };
    add(marks?.records, 'record');
    for (const [column, ids] of marks?.fields.entries() ?? []) add(ids, `field-${column % HUES.length}`);
    add(marks?.fields[selected], 'selected');
    add(marks?.links, 'link');
    add(found, 'found');
    for (const id of this.marked.keys()) if (!wanted.has(id)) this.nodes.get(id)?.removeAttribute(MARK);
    for (const [id, names] of wanted) if (this.marked.get(id) !== names) this.nodes.get(id)?.setAttribute(MARK, names);
    this.marked = wanted;
    if (marks && this.hasRecords === false) this.reveal(marks.records);
    if (marks) this.hasRecords = marks.records.length > 0;
  }

  /** A list that was taken with a button or typed may lie far down the page. */
  private reveal(records: number[]): void {
    const elements = records.flatMap((id) => this.nodes.get(id) ?? []);
    const isInView = (element: Element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < (this.document.defaultView?.innerHeight ?? 0);
    };
    if (!elements.some(isInView)) elements[0]?.scrollIntoView({ block: 'start' });
  }
}

/** Markup allows names that the DOM's methods refuse. */
function createElement(document: Document, namespace: string, name: string): Element {
  try {
    // createElementNS would take the "o" of <o:script> for a prefix, and make a script.
    if (namespace === HTML) return document.createElement(name);
    return document.createElementNS(namespace, name.replaceAll(':', '-'));
  } catch {
    return document.createElement('span');
  }
}

function setAttribute(element: Element, name: string, value: string): void {
  // A form's fields and a document's images take the place of the DOM's own properties of the same name.
  const isListed = 'form' in element || element.localName === 'img';
  if (
    name === 'name' ||
    (name === 'id' && isListed && (value in HTMLFormElement.prototype || value in Document.prototype))
  )
    return;
  try {
    if (name === 'xlink:href') element.setAttributeNS(XLINK, name, value);
    else element.setAttribute(name, value);
  } catch {
    // No style can select by such a name either.
  }
}
