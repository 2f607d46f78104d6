import type { TagNames } from './tags.ts';

/**
 * Numbers the element names of an XML document, in their case. Prefixes that the document binds to one namespace give
 * the same numbers, so a query may use any of them.
 */
export class XmlNames {
  /** From an element's name to that of the attribute which the DTD declares as its ID. */
  readonly idAttributes = new Map<string, string>();
  private readonly tagNames: TagNames;
  private readonly tags = new Map<string, number>();
  /** From each prefix to the first that has its namespace. Both end with their colon; the root's default is ''. */
  private readonly firstPrefixes = new Map<string, string>();
  private readonly prefixesByUri = new Map<string, string>();

  constructor(tagNames: TagNames) {
    this.tagNames = tagNames;
  }

  /** Only a prefix's first binding counts. */
  bind(prefix: string, uri: string): void {
    if (this.firstPrefixes.has(prefix)) return;
    if (!this.prefixesByUri.has(uri)) this.prefixesByUri.set(uri, prefix);
    this.firstPrefixes.set(prefix, this.prefixesByUri.get(uri) as string);
  }

  /** The number of a name in the document, which is given one if need be. */
  intern(name: string): number {
    const known = this.tags.get(name);
    if (known !== undefined) return known;
    const prefix = prefixOf(name);
    // Feeds use prefixes that they never declare.
    if (prefix !== '' && !this.firstPrefixes.has(prefix)) this.firstPrefixes.set(prefix, prefix);
    const tag = this.tagNames.intern(this.withFirstPrefix(name));
    this.tags.set(name, tag);
    return tag;
  }

  /** The number of a name in a query, or `Tag.none`. */
  find(name: string): number {
    return this.tags.get(name) ?? this.tagNames.find(this.withFirstPrefix(name));
  }

  /** Whether two names have prefixes for one namespace. */
  sharePrefix(name: string, other: string): boolean {
    return prefixOf(this.withFirstPrefix(name)) === prefixOf(this.withFirstPrefix(other));
  }

  private withFirstPrefix(name: string): string {
    const prefix = prefixOf(name);
    return (this.firstPrefixes.get(prefix) ?? prefix) + name.slice(prefix.length);
  }
}

/** With its colon; '' if there is none. */
export function prefixOf(name: string): string {
  return name.slice(0, name.indexOf(':') + 1);
}
