import { NONE } from '../../tree/layout.ts';
import { type Outline, outlineOf } from '../outline.ts';
import type { PageVersions } from '../repair/page-pair.ts';
import { columnHeader, labelOf } from '../selectors/labels.ts';
import { markupOf } from '../selectors/peers.ts';

/** What surrounds a node in the template. New data alone leaves it as it is. */
export function settingOf(outline: Outline, node: number, isItem: boolean, isLabelled: boolean): string {
  const element = outline.elementOf(node);
  const before = isItem || outline.previous(element) === NONE ? '' : markupOf(outline, outline.previous(element));
  return [
    lookOf(outline, element),
    before,
    isLabelled ? labelTextOf(outline, node) : '',
    columnHeader(outline, element),
  ].join(' ');
}

export function labelTextOf(outline: Outline, node: number): string {
  const label = labelOf(outline, outline.elementOf(node));
  return label && !label.isHeading ? label.text : '';
}

export function lookOf(outline: Outline, node: number): string {
  const element = outline.elementOf(node);
  // The classes of <html> and <body> tell of the page's data.
  return [element, ...outline.ancestors(element).slice(0, -2)].map((id) => markupOf(outline, id)).join(' ');
}

/** Whether the old page has nothing that looks like an element of the new one. */
export function isOfNewLook({ before, after }: PageVersions, element: number): boolean {
  const outline = outlineOf(after.tree);
  return !hasLook(outlineOf(before.tree), outline.name(element), lookOf(outline, element));
}

/** Whether a page has an element of this tag and look, other than those in `except`. */
export function hasLook(outline: Outline, tag: string, look: string, except?: ReadonlySet<number>): boolean {
  return outline.groups.some(
    (group) => outline.name(group[0]) === tag && group.some((id) => !except?.has(id) && lookOf(outline, id) === look),
  );
}
