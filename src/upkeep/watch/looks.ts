import { NONE } from '../../tree/layout.ts';
import type { Outline } from '../outline.ts';
import { columnHeader, labelOf } from '../selectors/labels.ts';
import { lastingClasses } from '../selectors/peers.ts';

/** What surrounds a node in the template. New data alone leaves it as it is. */
export function settingOf(outline: Outline, node: number, isItem: boolean): string {
  const element = outline.elementOf(node);
  const label = labelOf(outline, element);
  const before = isItem || outline.previous(element) === NONE ? '' : markupOf(outline, outline.previous(element));
  return [lookOf(outline, element), before, label?.isHeading ? '' : label?.text, columnHeader(outline, element)].join(
    ' ',
  );
}

export function lookOf(outline: Outline, node: number): string {
  const element = outline.elementOf(node);
  // The classes of <html> and <body> tell of the page's data.
  return [element, ...outline.ancestors(element).slice(0, -2)].map((id) => markupOf(outline, id)).join(' ');
}

export function markupOf(outline: Outline, element: number): string {
  return `${outline.name(element)}.${lastingClasses(outline, element)}`;
}

/** Whether a page has an element of this tag and look, other than those in `except`. */
export function hasLook(outline: Outline, tag: string, look: string, except?: ReadonlySet<number>): boolean {
  return outline.groups.some(
    (group) => outline.name(group[0]) === tag && group.some((id) => !except?.has(id) && lookOf(outline, id) === look),
  );
}
