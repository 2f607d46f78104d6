/** The absolute form of `href`, or `null` where it has none: it is malformed, or relative with no base. */
export function resolveUrl(href: string, base: string | null | undefined): string | null {
  return URL.parse(href, base ?? undefined)?.href ?? null;
}
