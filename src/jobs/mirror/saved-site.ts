import path from 'node:path';
import { digest } from '../../export/file-names.ts';
import { crawlUrl } from '../../net/urls.ts';
import { ResultsByUrl } from '../results-by-url.ts';
import { preferredPathOf } from './file-names.ts';
import type { MirrorFolder } from './folder.ts';
import { importMapScript } from './modules.ts';
import type { Saved } from './visitor.ts';

export interface SavedFile extends Saved {
  url: string;
  /** Within the folder. */
  file: string;
}

/** What a crawl has saved, and where. */
export class SavedSite {
  readonly files = new ResultsByUrl<SavedFile>();
  private readonly folder: MirrorFolder;
  private readonly moduleFiles = new Map<string, string>();

  constructor(folder: MirrorFolder) {
    this.folder = folder;
  }

  /** For an absolute URL, which may have a fragment. */
  find(url: string | null): SavedFile | undefined {
    const bare = url && crawlUrl(url);
    return bare ? this.files.get(bare) : undefined;
  }

  body({ url }: SavedFile): Buffer {
    return this.folder.body(url);
  }

  /** What to write in the file `from` for an absolute URL: the way to its file, or else the URL itself. */
  hrefOf(url: string, from: string): string {
    const end = this.files.chain(crawlUrl(url) ?? url).at(-1) as string;
    // What failed tonight, or was out of this run's scope, may be there from before.
    const file = this.files.get(end)?.file ?? this.folder.earlierFile(end);
    return file ? relativeHref(from, file) + (/#.*/s.exec(url)?.[0] ?? '') : url;
  }

  /** The file that holds these modules. Pages with the same ones share it. */
  moduleFile(roots: string[]): string {
    const key = `${roots[0]}#${digest(roots.join(' '), 16)}`;
    const known = this.moduleFiles.get(key);
    if (known) return known;
    const preferred = preferredPathOf(roots[0], 'text/javascript');
    const file = this.folder.claim(key, { ...preferred, stem: `${preferred.stem}.imports`, extension: '.js' });
    this.moduleFiles.set(key, file);
    const script = importMapScript(roots, (url) => {
      const saved = this.find(url);
      return saved && { ...saved, body: this.body(saved) };
    });
    this.folder.write(file, script);
    return file;
  }
}

/** In ASCII, so that it reads the same in any encoding. */
export function relativeHref(from: string, to: string): string {
  const names = path.posix.relative(path.posix.dirname(`/${from}`), `/${to}`).split('/');
  return names.map((name) => encodeURIComponent(name).replace(/%40|%3D/g, decodeURIComponent)).join('/');
}
