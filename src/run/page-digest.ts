// Tells a page that comes again under another URL, as on a site that puts a new session id into each link.
import { LruMap } from '../base/lru-map.ts';
import type { Document } from '../dom/document.ts';
import { pathOf } from '../net/urls.ts';

/** What may be a session: a long token, or a parameter with its value. */
const SESSION_PART = /(?<=[?&;])[^=&;]+=[^&;#]*|(?<![a-z\d])(?=[a-z]*\d)[a-z\d]{8,}/gi;
const outlines = new LruMap<boolean>(10_000);

/** Of all that a reader sees, and only where a copy is likely. `links` has those of each `follow`. */
export function pageDigest(document: Document, records: unknown[], links: string[][]): string | undefined {
  const url = document.url ?? '';
  const outline = `${document.tree.source.length} ${links[0].length} ${document.title}`;
  const isLikely = url.includes('?') || url.includes(';') || pathOf(url) === '/' || outlines.get(outline);
  outlines.set(outline, true);
  if (!isLikely) return undefined;
  const followed = links.flat();
  const own = new Set(url.match(/(?<=[?&;])[^=&;]+(?==)/g));
  const withoutSessions = (link: string) =>
    link.replace(SESSION_PART, (part) => {
      const [name, value] = part.split('=', 2);
      return value === undefined ? '' : `${name}=${own.has(name) ? '' : value.replace(SESSION_PART, '')}`;
    });
  // In a record, only what the followed links pass on is a session. Anything else may be the id of an item.
  const passedOn = new Set(followed.flatMap((link) => link.match(SESSION_PART) ?? []));
  const values = JSON.stringify(records, (_, value) =>
    typeof value === 'string' && /^(https?:)?\//.test(value)
      ? value.replace(SESSION_PART, (part) => (passedOn.has(part) ? '' : part))
      : value,
  );
  const images = document.css('img::attr(src)').map(({ text }) => text);
  const { hash } = process.getBuiltinModule('node:crypto');
  return hash('sha1', [document.text, values, images, followed.map(withoutSessions)].join('\n'), 'base64url');
}
