import fs from 'node:fs';
import path from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { removeLeftovers } from '../../base/leftovers.ts';
import { type Database, IN_MEMORY } from '../../base/sqlite.ts';
import { explained, type FileFormat, openStateFile } from '../../base/state-file.ts';
import { urlIdentity } from '../../base/url-identity.ts';
import { digest, safeName, splitName } from '../../export/file-names.ts';
import { headerValue, type ResponseHead } from '../../net/messages.ts';
import { pathOf } from '../../net/urls.ts';
import { Batches } from '../journal/batches.ts';
import { Draft } from './draft.ts';

export interface SavedFile {
  name: string;
  /** As they were when it was saved, to notice that something else has changed it. */
  size: number;
  modified: number;
  /** Digests of the URL that answered, with its query and without. */
  source: [whole: string, withoutQuery: string];
  etag?: string;
  lastModified?: string;
}

/** `id` is a digest of the URL, which may hold a token. `file` is JSON. */
const FILES_FORMAT: FileFormat = {
  pragmas: 'PRAGMA cache_size = -2000',
  schema: 'CREATE TABLE files (id TEXT PRIMARY KEY, file TEXT NOT NULL) WITHOUT ROWID',
  migrations: [],
};

/** Among a hundred million URLs, two share 80 bits less than once in a hundred million runs. */
const ID_DIGITS = 20;
const LONGEST_STEM = 60;

const idOf = (url: string) => digest(urlIdentity(url), ID_DIGITS);
const sourceOf = (url: string): SavedFile['source'] => [idOf(url), idOf(url.split('?', 1)[0])];

/**
 * The folder of `files`, and what the state knows of it. A name ends in a digest of its URL, so it is the same on every
 * night and machine, and differs from all others on any file system.
 */
export class FileFolder {
  readonly root: string;
  private readonly database: Database;
  private readonly batches: Batches;

  constructor(root: string, state: string | undefined) {
    this.root = root;
    explained(root, () => {
      fs.mkdirSync(root, { recursive: true });
      fs.accessSync(root, fs.constants.W_OK);
    });
    removeLeftovers(root);
    const file = state === undefined ? IN_MEMORY : path.join(state, 'files.sqlite');
    this.database = openStateFile(file, FILES_FORMAT);
    this.batches = new Batches(this.database, file);
  }

  pathOf({ name }: SavedFile): string {
    return path.join(this.root, name);
  }

  /** What was saved for a URL, if it is still there. */
  saved(url: string): (SavedFile & { isUntouched: boolean }) | undefined {
    const query = 'SELECT file FROM files WHERE id = ?';
    const row = this.batches.read(() => this.database.get<{ file: string }>(query, [idOf(url)]));
    const file: SavedFile | undefined = row && JSON.parse(row.file);
    if (!file || file.name !== path.basename(file.name)) return undefined;
    const stats = explained(this.root, () => fs.lstatSync(this.pathOf(file), { throwIfNoEntry: false }));
    if (!stats?.isFile() || stats.size !== file.size) return undefined;
    return { ...file, isUntouched: stats.mtimeMs === file.modified };
  }

  draft(): Draft {
    return explained(this.root, () => new Draft(this.root));
  }

  /** Gives a whole draft its name. Renaming replaces a symbolic link, and never writes through it. */
  publish(draft: Draft, url: string, head: ResponseHead): SavedFile {
    const name = nameOf(url, head);
    const target = path.join(this.root, name);
    const { size, mtimeMs: modified } = explained(target, () => {
      fs.renameSync(draft.path, target);
      return fs.statSync(target);
    });
    const [etag, lastModified] = ['etag', 'last-modified'].map((header) => headerValue(head.headers, header));
    const file = { name, size, modified, source: sourceOf(head.url), etag, lastModified };
    const values = [idOf(url), JSON.stringify(file)];
    this.batches.change(() => this.database.run('INSERT OR REPLACE INTO files VALUES (?, ?)', values));
    return file;
  }

  /** Makes the notes of all published files outlive the process. */
  flush(): void {
    this.batches.commit();
  }

  close(): void {
    this.batches.close();
  }
}

/** A redirect may lead to another file than last time, which an old date would confirm. A signed URL's query always changes. */
export function validatorsFor({ source, etag, lastModified }: SavedFile, url: string): Record<string, string> {
  const [isSame, isSamePath] = sourceOf(url).map((id, index) => id === source[index]);
  return {
    ...(etag && isSamePath && { 'if-none-match': etag }),
    ...(lastModified && isSame && { 'if-modified-since': lastModified }),
  };
}

/** The last part of a URL's path. */
export const lastSegment = (url: string) => percentDecoded(/[^/]*$/.exec(pathOf(url).split(/[?;]/, 1)[0])?.[0] ?? '');

function nameOf(url: string, head: ResponseHead): string {
  const type = (head.contentType ?? '').split(';', 1)[0].trim().toLowerCase();
  const { stem, extension } = splitName(offeredName(head) || lastSegment(head.url) || 'file', type);
  // A name that starts with a dash would pass for an option in a shell.
  const start = safeName([...stem].slice(0, LONGEST_STEM).join('')).replace(/^-/, '_');
  return `${start}-${idOf(url)}${extension}`;
}

/** The name in `Content-Disposition`, without any folders. */
function offeredName({ headers }: ResponseHead): string | undefined {
  const header = headerValue(headers, 'content-disposition') ?? '';
  const [, encoded] = /\bfilename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(header) ?? [];
  const [, inQuotes, bare] = /\bfilename\s*=\s*(?:"([^"]*)"|([^;]+))/i.exec(header) ?? [];
  return (encoded ? percentDecoded(encoded) : (inQuotes ?? bare))?.split(/[/\\]/).pop()?.trim();
}
