import { escapeText } from '../../base/escape.ts';
import type { Document } from '../../dom/document.ts';
import { Kind, Namespace } from '../../tree/layout.ts';
import { quoteOf } from '../../tree/spans.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { type UrlPlace, visitUrls } from '../../tree/urls/index.ts';
import { FoundUrl, mapped, quotedUrl, type UrlMapper } from '../found-url.ts';
import { escapeInQuotes, setValue } from './attribute-edits.ts';
import type { Draft } from './draft.ts';
import { type Change, spliced } from './splices.ts';
import { viewOffsets } from './view-offsets.ts';

/** Passes each URL of the page through the mappers in turn. */
export function mapPageUrls(draft: Draft, document: Document, mappers: readonly UrlMapper[]): void {
  const { tree } = draft;
  const { baseUrl } = document;
  let changes: Change[] = [];
  let changed: UrlPlace | undefined;
  visitUrls(tree, (place) => {
    if (draft.isGone[place.holder] || sharesMarkup(tree, place.element)) return;
    const base = tree.tag(place.element) === Tag.base ? document.url : baseUrl;
    let { href } = place;
    for (const mapper of mappers) href = mapped(mapper, href, new FoundUrl(href, place, base, document));
    if (href === place.href) return;
    if (changed !== undefined && changed.holder !== place.holder) {
      write(draft, changed, changes);
      changes = [];
    }
    changed = place;
    changes.push({ start: place.start, stop: place.stop, markup: quotedUrl(href, place.quoting) });
  });
  if (changed !== undefined) write(draft, changed, changes);
}

/** The attributes of an implied element are those of its original, but for those that a late `<body>` tag adds. */
function sharesMarkup(tree: Tree, element: number): boolean {
  return tree.isImplied(element) && tree.tag(element) !== Tag.body && tree.tag(element) !== Tag.html;
}

function write(draft: Draft, { holder, element, value }: UrlPlace, changes: Change[]): void {
  const { tree } = draft;
  if (tree.kind(holder) === Kind.Text) {
    if (tree.namespace(element) !== Namespace.Html)
      for (const change of changes) change.markup = escapeText(change.markup);
    draft.changeText(holder, changes, false);
    return;
  }
  const quote = quoteOf(tree, holder);
  if (quote === '') {
    setValue(draft, holder, spliced(value, changes));
    return;
  }
  const first = tree.split(holder);
  const last = tree.stop(holder);
  const viewOffset = value.length === last - first ? null : viewOffsets(tree.source, first, last, 'attributeValue');
  for (const { start, stop, markup } of changes) {
    const from = viewOffset ? viewOffset(start) : first + start;
    draft.splices.verbatim(from, viewOffset ? viewOffset(stop) : first + stop, escapeInQuotes(markup, quote));
  }
}
