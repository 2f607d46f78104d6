// Names for what is saved from the web: readable, and valid on Linux, macOS and Windows alike.
import { hash } from 'node:crypto';

/** Without a server, a browser goes by the extension. The first of each is added where a name has none of them. */
const EXTENSIONS = new Map(
  Object.entries({
    'text/html': 'html htm',
    'application/xhtml+xml': 'xhtml',
    'text/css': 'css',
    'text/javascript application/javascript application/x-javascript': 'js mjs',
    'application/json application/manifest+json': 'json webmanifest map',
    'application/xml text/xml application/rss+xml application/atom+xml': 'xml rss atom xsl xsd',
    'application/pdf': 'pdf',
    'image/svg+xml': 'svg',
    'image/jpeg': 'jpg jpeg',
    'image/x-icon image/vnd.microsoft.icon': 'ico',
    'audio/mpeg': 'mp3',
    'text/vtt': 'vtt',
  }).flatMap(([types, extensions]) => types.split(' ').map((type) => [type, extensions.split(' ')] as const)),
);
const NAMED_AS_SUBTYPE = /^(?:image|font|video|audio)\/(png|gif|webp|avif|bmp|woff2?|ttf|otf|mp4|webm|ogg|wav)$/;
const RUNS_AS_PAGE = /^(?:[sx]?html?|xht|svg|mht(?:ml)?)$/;

/** `~1` could be the short name that Windows keeps for another file. */
const UNSAFE = /[\p{C}<>:"/\\|?*%#\ufffd]|~(?=\d)|^[. ]|[. ]$/gu;
const RESERVED = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))/i;
const LONGEST_NAME_BYTES = 80;

export const digest = (text: string, length = 8) => hash('sha256', text).slice(0, length);

/** Splits a file's name, and gives it an extension that fits its media type. That has its dot, or is empty. */
export function splitName(name: string, type: string): { stem: string; extension: string } {
  const own = /(?<=.)\.([a-z\d]{1,12})$/i.exec(name)?.[1] ?? '';
  const extension = extensionFor(type, own);
  return {
    stem: own && extension === own ? name.slice(0, -own.length - 1) : name,
    extension: extension && `.${extension}`,
  };
}

function extensionFor(type: string, own: string): string {
  const fitting = EXTENSIONS.get(type) ?? NAMED_AS_SUBTYPE.exec(type)?.slice(1);
  if (fitting) return fitting.includes(own.toLowerCase()) ? own : fitting[0];
  if (own && !RUNS_AS_PAGE.test(own.toLowerCase())) return own;
  return type === 'text/plain' ? 'txt' : own === 'svg' ? own : own && 'bin';
}

export function safeName(text: string): string {
  const name = text.normalize().replace(UNSAFE, '_').replace(RESERVED, '$&_');
  if (Buffer.byteLength(name) <= LONGEST_NAME_BYTES) return name;
  const start = Buffer.from(name).toString('utf8', 0, LONGEST_NAME_BYTES - 9);
  return `${start.replace(/\ufffd$/, '')}-${digest(text)}`;
}
