import type { Node } from '../../dom/node.ts';
import { columnHeader, labelOf, leadingLabel } from '../selectors/labels.ts';
import { kindOfName, NameKind, stemOf, wordsOf } from '../selectors/names.ts';
import { type Outline, outlineOf } from '../selectors/outline.ts';
import { peersOf } from '../selectors/peers.ts';

export const PRICE = /^(?:\p{Sc}|[A-Z]{3}) ?\d[\d.,' ]{0,30}$|^\d[\d.,' ]{0,30}(?:\p{Sc}|[A-Z]{3})$/u;
export const URL_ATTRIBUTE = /^(?:href|src|poster|data-(?:src|href|url))$/;
const FILLER = /^(?:js|c|o|el|item|product|card|post|entry|list|field|value|color|wrapper|container|inner|link|og)$/;
const MOST_WORDS = 3;

export function nameOf(node: Node, isDate: boolean): string {
  const outline = outlineOf(node.tree);
  const element = node.document.nodeAt(outline.elementOf(node.index));
  if (node.type === 'attribute' && URL_ATTRIBUTE.test(node.name)) return element.name === 'img' ? 'image' : 'url';
  if (node.type === 'attribute' && /^(?:data-.|title$|alt$)/.test(node.name))
    return asName(node.name.replace('data-', '')) || 'value';
  const wrappers = outline
    .ancestors(element.index)
    .filter((id) => outline.length(id) === outline.length(element.index));
  const chain = [element, ...node.document.nodesAt(wrappers.slice(0, 2))];
  const classes = chain
    .flatMap((one) => [...outline.classes(one.index), one.attr('id') ?? ''])
    .map((name) => stemOf(name) ?? name);
  const text = outline.text(node.index);
  const names = [
    element.attr('itemprop') ?? element.attr('property') ?? element.attr('name'),
    columnHeader(outline, element.index),
    namingLabel(outline, element.index),
    chain.some(({ name }) => /^(?:h[1-4]|title)$/.test(name)) ? 'title' : leadingLabel(outline, element.index),
    PRICE.test(text) ? 'price' : undefined,
    ...classes.filter((name) => kindOfName(name) === NameKind.Meaningful).map(withoutFiller),
    listName(outline, element.index),
    element.name === 'time' || isDate ? 'date' : undefined,
  ];
  return names.map((name) => asName(name ?? '')).find(Boolean) ?? 'text';
}

/** Bare items are named after their list: `<ul class="tags">`. */
function listName(outline: Outline, element: number): string | undefined {
  const list = outline.ancestors(element).find((id) => outline.length(id) > outline.length(element));
  if (list === undefined || new Set(outline.children(list).map((id) => outline.name(id))).size > 1) return undefined;
  const name = outline.classes(list).find((one) => kindOfName(one) === NameKind.Meaningful);
  return name && /s$/.test(name) ? withoutFiller(name) : undefined;
}

/** Bold text that differs from record to record, such as an author before a comment, is data and names nothing. */
function namingLabel(outline: Outline, element: number): string | undefined {
  const label = labelOf(outline, element);
  if (!label || label.isHeading) return undefined;
  const others = peersOf(outline, element).filter((peer) => peer !== element);
  return others.length < 2 || others.some((peer) => labelOf(outline, peer)?.text === label.text)
    ? label.text
    : undefined;
}

function withoutFiller(name: string): string {
  const words = wordsOf(name.replace(/^.+__(?=.)/, ''));
  return words.filter((word) => !FILLER.test(word)).join(' ');
}

function asName(text: string): string {
  return wordsOf(text).slice(0, MOST_WORDS).join('_');
}
