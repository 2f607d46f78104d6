import fs from 'node:fs';
import path from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { InputError, UsageError } from '../../base/errors.ts';
import { detach } from '../../base/strings.ts';
import { describeError, errorCode } from '../../base/system-error.ts';
import { parse } from '../../dom/document.ts';
import { readPageFile } from '../../input/file.ts';
import { folderSources } from '../../input/folder.ts';
import { crawlUrl } from '../../net/urls.ts';
import { pageReferences, type Reference, sheetReferences } from '../references.ts';
import type { CheckLinksOptions } from './check.ts';
import { CaseSensitiveFiles } from './files.ts';
import { exclusionTest } from './remote.ts';
import {
  anchorsOf,
  broken,
  fragmentOf,
  isCheckable,
  MALFORMED,
  type PageLink,
  type ReportBuilder,
  type TargetState,
} from './report.ts';

/** Stands for the folder's address where none is given. It is never asked. */
const NO_ADDRESS = 'https://folder.invalid/';
/** Others, such as .php, are not what a browser gets. */
const STATIC_PAGE = /\.(?:[sx]?html?|xht)$/i;

/** Checks the links within a folder, or those of one file, and gathers those that lead to the web. */
export class LocalSite {
  readonly externalLinks: [page: string, PageLink][] = [];
  private readonly options: CheckLinksOptions;
  private readonly report: ReportBuilder;
  private readonly files: CaseSensitiveFiles;
  private readonly address: string;
  private readonly isExcluded: (url: string) => boolean;
  private readonly anchors = new Map<string, Set<string> | undefined>();
  private readonly checked = new Set<string>();

  constructor(options: CheckLinksOptions, report: ReportBuilder) {
    this.options = options;
    this.report = report;
    this.files = new CaseSensitiveFiles(options.cleanUrls === true);
    this.isExcluded = exclusionTest({ exclude: options.exclude }, []);
    const address = crawlUrl(options.url ?? NO_ADDRESS);
    if (address === null) throw new UsageError('`url` must be an http: or https: URL');
    this.address = address.replace(/\/?$/, '/');
  }

  async check(target: string): Promise<void> {
    const queue: string[] = [];
    let root = target;
    this.attempt(target, () => {
      const isFolder = fs.statSync(target).isDirectory();
      const names = isFolder ? folderSources(target).map(({ name }) => name) : [target];
      for (const name of names) if (!isFolder || STATIC_PAGE.test(name)) queue.push(path.normalize(name));
      if (queue.length === 0) throw new InputError('the folder has no .html files');
      root = this.options.root ?? (isFolder ? target : path.dirname(target));
    });
    // Only a folder is known to be a site's top, above which nothing is served.
    const mayClimb = root !== target && this.options.root === undefined && this.options.url === undefined;
    for (const file of queue) {
      if (this.checked.has(path.resolve(file))) continue;
      this.checked.add(path.resolve(file));
      this.attempt(file, () => this.checkFile(file, root, mayClimb, queue));
      await new Promise(setImmediate);
      this.options.signal?.throwIfAborted();
    }
  }

  private checkFile(file: string, root: string, mayClimb: boolean, queue: string[]): void {
    const names = path.relative(root, file).split(path.sep);
    if (names[0] === '..' && !mayClimb) throw new InputError(`it is not within ${root}`);
    const url = this.address + names.map(encodeURIComponent).join('/');
    if (this.isExcluded(url)) return;
    const bytes = this.read(file);
    const page = /\.css$/i.test(file)
      ? undefined
      : parse(bytes, { type: 'html', url, maxPageBytes: this.options.maxPageBytes });
    if (page) this.anchors.set(file, new Set(anchorsOf(page)));
    this.report.countPage();
    for (const reference of (page ? pageReferences(page) : sheetReferences(bytes, url)).filter(isCheckable)) {
      const { href, url: target, kind } = reference;
      const link: PageLink = [reference.line(), detach(href), target && detach(target)];
      const bare = target && crawlUrl(target);
      if (!bare) this.report.judge(file, link, MALFORMED);
      else if (this.isExcluded(bare)) continue;
      else {
        const climbs = mayClimb && (href.startsWith('../') || names[0] === '..') && (!page || page.baseUrl === url);
        const route = (climbs && routeOnDisk(root, file, reference)) || this.routeOf(bare);
        if (!route) this.externalLinks.push([file, link]);
        else {
          const found = this.files.locate(root, route);
          if (found.file && kind === 'style' && /\.css$/i.test(found.file)) queue.push(found.file);
          this.report.judge(
            file,
            link,
            found.file === undefined ? broken(found.reason) : this.findingOf(found.file, target),
            true,
          );
        }
      }
    }
  }

  /** The names that lead from the root to what a URL stands for, if it is the folder's. */
  private routeOf(url: string): string[] | undefined {
    const whole = url.split('?', 1)[0];
    const isOwn = whole.startsWith(this.address) || `${whole}/` === this.address;
    return isOwn
      ? whole
          .slice(this.address.length)
          .split('/')
          .map((name) => percentDecoded(name))
      : undefined;
  }

  private findingOf(file: string, url: string): TargetState {
    if (!STATIC_PAGE.test(file) || fragmentOf(url) === undefined) return {};
    if (!this.anchors.has(file)) {
      this.anchors.set(file, undefined);
      this.attempt(file, () =>
        this.anchors.set(
          file,
          new Set(anchorsOf(parse(this.read(file), { type: 'html', maxPageBytes: this.options.maxPageBytes }))),
        ),
      );
    }
    return { anchors: this.anchors.get(file) };
  }

  private read(file: string): Uint8Array {
    const page = readPageFile(file, { maxPageBytes: this.options.maxPageBytes });
    if (!page) throw new InputError('this is an archive, not a page');
    return page.bytes;
  }

  private attempt(file: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof InputError) && errorCode(error) === undefined) throw error;
      this.report.fail(file, describeError(error));
    }
  }
}

/** For a relative link, which may lead above the root. */
function routeOnDisk(root: string, file: string, { href }: Reference): string[] | undefined {
  if (/^(?:[a-z][\w+.-]*:|[/\\])/i.test(href)) return undefined;
  const { pathname } = new URL(href, pathToFileURL(file));
  const route = path.posix.relative(pathToFileURL(root).pathname, pathname).split('/');
  return [...route.map((name) => percentDecoded(name)), ...(pathname.endsWith('/') ? [''] : [])];
}
