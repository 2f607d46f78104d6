// The path that a URL would like in a mirror.
import { unescape as percentDecoded } from 'node:querystring';
import { digest, safeName, splitName } from '../../export/file-names.ts';
import { hostOf, pathOf } from '../../net/urls.ts';

export interface PreferredPath {
  folders: string[];
  stem: string;
  /** With its dot, or empty. */
  extension: string;
}

/** With the longest name, this leaves room for the target folder within the 260 characters of Windows. */
const LONGEST_FOLDERS = 100;

export function preferredPathOf(url: string, type: string): PreferredPath {
  const [path, query] = pathOf(url).split(/\?(.*)/s);
  const segments = path.split('/').map((segment) => percentDecoded(segment));
  const last = segments.pop() || 'index';
  const folders = [hostOf(url), ...segments.filter(Boolean)].map(safeName);
  let [length, kept] = [0, 0];
  for (; kept < folders.length && length + folders[kept].length <= LONGEST_FOLDERS; kept++)
    length += folders[kept].length + 1;
  if (kept < folders.length) folders.push(digest(folders.splice(kept).join('/')));

  const { stem, extension } = splitName(last, type);
  return { folders, stem: safeName(query === undefined ? stem : `${stem}@${percentDecoded(query)}`), extension };
}
