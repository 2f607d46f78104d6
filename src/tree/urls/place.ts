export type UrlKind = 'link' | 'image' | 'script' | 'style' | 'font' | 'audio' | 'video' | 'frame' | 'other';

/**
 * What a page has a URL for.
 * - `navigation`: somewhere to go, such as a link, a citation or a refresh.
 * - `resource`: a part of the page, which a browser loads.
 * - `metadata`: what stands for the page elsewhere, such as `og:image`.
 * - `submission`: where a form or a ping is sent. It is not meant to be fetched.
 * - `prefix`: only the start of other URLs, as in `<base>` and `rel=preconnect`. It is not meant to be fetched.
 */
export type UrlPurpose = 'navigation' | 'resource' | 'metadata' | 'submission' | 'prefix';

export interface UrlUse {
  kind: UrlKind;
  purpose: UrlPurpose;
}

/**
 * What ends a URL, and so must not stand bare in one that takes its place: nothing (`none`), whitespace and a
 * comma at either end (`list`), a quote (`refresh`), or the end of a CSS string or of a bare `url()`.
 */
export type UrlQuoting = 'none' | 'list' | 'refresh' | 'css-double' | 'css-single' | 'css-bare';

/** A URL within a text. The range holds neither its quotes nor whitespace around it. */
export interface UrlRange {
  /** As written, with CSS escapes undone. */
  href: string;
  start: number;
  stop: number;
  quoting: UrlQuoting;
}

/** A URL in a page. Its range is within `value`. */
export interface UrlPlace extends UrlRange, UrlUse {
  element: number;
  /** The attribute, or the text node of a `<style>`. */
  holder: number;
  /** The holder's whole decoded value. */
  value: string;
}
