import { escapeText } from '../../base/escape.ts';
import { resolveUrl } from '../../base/url.ts';
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { Kind, Namespace } from '../../tree/layout.ts';
import { quoteOf } from '../../tree/spans.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { type UrlKind, type UrlPlace, type UrlPurpose, type UrlQuoting, visitUrls } from '../../tree/urls/index.ts';
import { checkedString } from '../options.ts';
import { escapeInQuotes, setValue } from './attribute-edits.ts';
import type { Draft } from './draft.ts';
import { viewOffsets } from './offsets.ts';
import { type Change, spliced } from './splices.ts';

/** Gives the URL to write in the place of `href`, or nothing to leave it. */
export type UrlMapper = (href: string, found: FoundUrl) => string | null | undefined;

/** What is known of a URL beside how it is written. */
export class FoundUrl {
  readonly kind: UrlKind;
  readonly purpose: UrlPurpose;
  /** What a relative URL here resolves against. */
  readonly base: string | null;
  private readonly href: string;
  private readonly document: Document | null;
  private readonly elementId: number;

  /** @internal */
  constructor(
    href: string,
    place: Pick<UrlPlace, 'kind' | 'purpose' | 'element'>,
    base: string | null,
    document: Document | null,
  ) {
    this.kind = place.kind;
    this.purpose = place.purpose;
    this.base = base;
    this.href = href;
    this.document = document;
    this.elementId = place.element;
  }

  /** The absolute form, or `null` where there is none. */
  get url(): string | null {
    return resolveUrl(this.href, this.base);
  }

  /** `null` in a style sheet that is a file of its own. */
  get element(): Node | null {
    return this.document?.nodeAt(this.elementId) ?? null;
  }
}

const percentEncoded = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
const cssEscaped = (character: string) => `\\${character.codePointAt(0)?.toString(16)} `;

/** A URL in a form that does not end early where it stands. In CSS it is ASCII without "<", so it fits any sheet. */
export function quotedUrl(url: string, quoting: UrlQuoting): string {
  switch (quoting) {
    case 'none':
      return url;
    case 'list':
      return url.replace(/[\t\n\f\r ]|^,|,$/g, percentEncoded);
    case 'refresh':
      return url.replace(/["']/g, percentEncoded);
    case 'css-bare':
      return url.replace(/[^!-~]|["'()<\\]/gu, cssEscaped);
    default:
      return url.replace(/[^ -~]|["'<\\]/gu, cssEscaped);
  }
}

export function mapped(mapper: UrlMapper, href: string, found: FoundUrl): string {
  return checkedString('the result of a URL mapper', mapper(href, found) ?? href);
}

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
