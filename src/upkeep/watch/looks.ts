import { addToGroup } from '../../base/groups.ts';
import { columnHeader, labelOf } from '../../infer/selectors/labels.ts';
import { kindOfName, NameKind } from '../../infer/selectors/names.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { lastingClasses, markupOf } from '../../infer/selectors/peers.ts';
import { NONE } from '../../tree/layout.ts';
import type { Part } from '../parts.ts';
import type { PageVersions } from '../relocate/match/page-pair.ts';

/** The looks and classes that a page has, each worked out when first asked for. */
class Stock {
  private readonly outline: Outline;
  private readonly looksByTag = new Map<string, Map<string, number[]>>();
  private knownClasses: Set<string> | undefined;

  constructor(outline: Outline) {
    this.outline = outline;
  }

  get classes(): Set<string> {
    this.knownClasses ??= new Set(this.outline.groups.flat().flatMap((id) => this.outline.classes(id)));
    return this.knownClasses;
  }

  elementsLike(tag: string, look: string): number[] {
    const { outline } = this;
    let byLook = this.looksByTag.get(tag);
    if (byLook === undefined) {
      byLook = new Map();
      for (const id of outline.groups.filter(([first]) => outline.name(first) === tag).flat()) {
        const own = lookOf(outline, id);
        addToGroup(byLook, own, id);
      }
      this.looksByTag.set(tag, byLook);
    }
    return byLook.get(look) ?? [];
  }
}

const stocks = new WeakMap<Outline, Stock>();

function stockOf(outline: Outline): Stock {
  if (!stocks.has(outline)) stocks.set(outline, new Stock(outline));
  return stocks.get(outline) as Stock;
}

/** What surrounds a node in the template, besides its look. New data alone leaves it as it is. */
export function settingOf(outline: Outline, node: number, isItem: boolean, isLabelled: boolean): string {
  const element = outline.elementOf(node);
  const before = isItem || outline.previous(element) === NONE ? '' : markupOf(outline, outline.previous(element));
  return [before, isLabelled ? labelTextOf(outline, node) : '', columnHeader(outline, element)].join(' ');
}

export function labelTextOf(outline: Outline, node: number): string {
  const label = labelOf(outline, outline.elementOf(node));
  return label && !label.isHeading ? label.text : '';
}

export function lookOf(outline: Outline, node: number, markup = markupOf): string {
  const element = outline.elementOf(node);
  // The classes of <html> and <body> tell of the page's data.
  return [element, ...outline.ancestors(element).slice(0, -2)].map((id) => markup(outline, id)).join(' ');
}

/**
 * The look of a node of the new page, less the classes that tell of a state: new ones beside old ones, as in
 * "card sale". Unless it is an item, the node keeps its own, since "price was" is not "price".
 */
export function statelessLookOf({ before, after }: PageVersions, node: number, isItem: boolean): string {
  const old = stockOf(outlineOf(before.tree));
  const isState = (name: string) => !old.classes.has(name) && kindOfName(name) !== NameKind.Generated;
  return lookOf(outlineOf(after.tree), node, (outline, id) => {
    const classes = lastingClasses(outline, id);
    const mayHaveState = classes.length > 1 && (isItem || id !== outline.elementOf(node));
    const kept = mayHaveState ? classes.filter((name) => !isState(name)) : classes;
    return markupOf(outline, id, kept.length > 0 ? kept : classes);
  });
}

/** Whether the old page has nothing that looks like an element of the new one. */
export function isOfNewLook(versions: PageVersions, element: number): boolean {
  const tag = outlineOf(versions.after.tree).name(element);
  return !hasLook(outlineOf(versions.before.tree), tag, statelessLookOf(versions, element, false));
}

/** Whether a page has an element of this tag and look, other than those in `except`. */
export function hasLook(outline: Outline, tag: string, look: string, except?: ReadonlySet<number>): boolean {
  return stockOf(outline)
    .elementsLike(tag, look)
    .some((id) => !except?.has(id));
}

/** Gives a test of whether a node has the tag and classes of something that a part reads. */
export function readMarkupTest(outline: Outline, { readings }: Part): (node: number) => boolean {
  const markupAt = (node: number) => markupOf(outline, outline.elementOf(node));
  const read = new Set(readings.map(({ node }) => markupAt(node)));
  return (node) => read.has(markupAt(node));
}
