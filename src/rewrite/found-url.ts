// What mapping URLs means in a page and in a style sheet alike.
import { UsageError } from '../base/errors.ts';
import { resolveUrl } from '../base/url.ts';
import type { Document } from '../dom/document.ts';
import type { Node } from '../dom/node.ts';
import type { UrlKind, UrlPlace, UrlPurpose, UrlQuoting } from '../tree/urls/index.ts';
import { checkedString } from './check-arguments.ts';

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

export function checkedMapper(mapper: UrlMapper): UrlMapper {
  if (typeof mapper === 'function') return mapper;
  throw new UsageError('a URL mapper must be a function, such as `absoluteUrls`');
}

export function mapped(mapper: UrlMapper, href: string, found: FoundUrl): string {
  return checkedString('the result of a URL mapper', mapper(href, found) ?? href);
}
