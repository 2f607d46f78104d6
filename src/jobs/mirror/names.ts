// The path that a URL would like: readable, and valid on Linux, macOS and Windows alike.
import { createHash } from 'node:crypto';
import { unescape as percentDecoded } from 'node:querystring';
import { hostOf, pathOf } from '../../net/urls.ts';

export interface Wish {
  folders: string[];
  stem: string;
  /** With its dot, or empty. */
  extension: string;
}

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
/** With the longest name, this leaves room for the target folder within the 260 characters of Windows. */
const LONGEST_FOLDERS = 100;

export const digest = (text: string, length = 8) => createHash('sha256').update(text).digest('hex').slice(0, length);

export function wishOf(url: string, type: string): Wish {
  const [path, query] = pathOf(url).split(/\?(.*)/s);
  const segments = path.split('/').map((segment) => percentDecoded(segment));
  const last = segments.pop() || 'index';
  const folders = [hostOf(url), ...segments.filter(Boolean)].map(safeName);
  let [length, kept] = [0, 0];
  for (; kept < folders.length && length + folders[kept].length <= LONGEST_FOLDERS; kept++)
    length += folders[kept].length + 1;
  if (kept < folders.length) folders.push(digest(folders.splice(kept).join('/')));

  const own = /(?<=.)\.([a-z\d]{1,12})$/i.exec(last)?.[1] ?? '';
  const extension = extensionFor(type, own);
  const stem = own && extension === own ? last.slice(0, -own.length - 1) : last;
  return {
    folders,
    stem: safeName(query === undefined ? stem : `${stem}@${percentDecoded(query)}`),
    extension: extension && `.${extension}`,
  };
}

function extensionFor(type: string, own: string): string {
  const fitting = EXTENSIONS.get(type) ?? NAMED_AS_SUBTYPE.exec(type)?.slice(1);
  if (fitting) return fitting.includes(own.toLowerCase()) ? own : fitting[0];
  if (own && !RUNS_AS_PAGE.test(own.toLowerCase())) return own;
  return type === 'text/plain' ? 'txt' : own === 'svg' ? own : own && 'bin';
}

function safeName(text: string): string {
  const name = text.normalize().replace(UNSAFE, '_').replace(RESERVED, '$&_');
  if (Buffer.byteLength(name) <= LONGEST_NAME_BYTES) return name;
  const start = Buffer.from(name).toString('utf8', 0, LONGEST_NAME_BYTES - 9);
  return `${start.replace(/\ufffd$/, '')}-${digest(text)}`;
}
