import { decode } from '../../base/encoding.ts';
import type { CrawlRequest } from '../../crawl/request.ts';
import type { Link, NoPage, SimpleVisitor, Visit } from '../../crawl/visitor.ts';
import { parse } from '../../dom/document.ts';
import { FetchError } from '../../net/fetch-error.ts';
import type { HttpRequest, HttpResponse } from '../../net/messages.ts';
import { crawlUrl } from '../../net/urls.ts';
import type { UrlKind } from '../../tree/urls/index.ts';
import { formatOf, mediaType, pageReferences, type Reference, sheetReferences } from '../references.ts';
import type { MirrorFolder } from './folder.ts';
import { importsOf, modulesOf } from './modules.ts';

/** The record of a URL whose body is kept. `type` is what it will be saved as. */
export type Saved = { format?: 'page' | 'sheet' | 'script'; type: string; contentType?: string };
/** `page` is the link that counts against the limit on pages. */
export type Fetched = { saved?: Saved; page?: string; isOverLimit?: boolean; isResource?: boolean };

/** A request's `data`. */
type Role = UrlKind | 'module';

const ANYTHING: HttpRequest = { read: 'anything' };
const OVER_LIMIT = 'beyond the limit on pages';

/** Keeps each body, follows links within the crawl's scope, and fetches resources wherever they are. */
export class MirrorVisitor implements SimpleVisitor {
  /** The links followed so far. The crawler's own limit would count resources too, and leave pages without them. */
  readonly pages = new Set<string>();
  private readonly folder: MirrorFolder;
  private readonly limits: { maxPages?: number; maxPageBytes?: number };

  constructor(folder: MirrorFolder, limits: MirrorVisitor['limits']) {
    this.folder = folder;
    this.limits = limits;
  }

  request(request: CrawlRequest): HttpRequest {
    const page = pageOf(request);
    const { maxPages } = this.limits;
    if (page === undefined || maxPages === undefined || this.pages.has(page)) return ANYTHING;
    if (this.pages.size >= maxPages) throw new FetchError(request.url, { kind: 'url', reason: OVER_LIMIT });
    this.pages.add(page);
    return ANYTHING;
  }

  read({ body, contentType }: HttpResponse, request: CrawlRequest): Visit {
    const { url } = request;
    const role = roleOf(request);
    const kind = role === 'module' ? 'script' : role;
    const format = formatOf(contentType, kind, body) ?? (kind === 'script' ? 'script' : undefined);
    let links: Link[] = [];
    if (format === 'page') {
      const page = parse(body, { type: 'html', url, contentType, maxPageBytes: this.limits.maxPageBytes });
      // An error page in the place of an image brings nothing with it.
      if (kind === 'link' || kind === 'frame' || !request.outside)
        links = [...modulesOf(page).map(moduleLink), ...linksOf(pageReferences(page))];
    } else if (format === 'sheet') links = linksOf(sheetReferences(body, url, contentType));
    else if (role === 'module') links = importsOf(decode(body), url).map((found) => moduleLink(found.url));
    this.folder.keepBody(url, body);
    const fetched: Fetched = {
      saved: { format, type: typeOf(format, mediaType(contentType)), contentType },
      page: pageOf(request),
    };
    return { records: [fetched], links: links.map((link) => this.sparedFromLimit(link)) };
  }

  missed(request: CrawlRequest, { reason }: NoPage): Visit {
    const page = pageOf(request);
    const fetched: Fetched = reason === OVER_LIMIT ? { isOverLimit: true } : { page, isResource: page === undefined };
    return { records: [fetched] };
  }

  /** A resource must not be taken for the duplicate of a link to it that the limit on pages turns away. */
  private sparedFromLimit(link: Link): Link {
    const isAtRisk = this.limits.maxPages !== undefined && link.anywhere && !this.pages.has(crawlUrl(link.url) ?? '');
    return isAtRisk ? { ...link, variant: 'resource' } : link;
  }
}

const roleOf = ({ data = 'link' }: CrawlRequest) => data as Role;
const pageOf = (request: CrawlRequest) =>
  roleOf(request) === 'link' ? (request.redirect?.start ?? request.url) : undefined;
const moduleLink = (url: string): Link => ({ url, data: 'module', anywhere: true, sameDepth: true });

/** Resources come first, so that a link to one of them is the duplicate. */
function linksOf(references: Reference[]): Link[] {
  const resources: Link[] = [];
  const pages: Link[] = [];
  for (const { url, kind, purpose } of references) {
    if (url && purpose === 'resource') resources.push({ url, data: kind, anywhere: true, sameDepth: true });
    else if (url && purpose === 'navigation') pages.push({ url });
  }
  return resources.concat(pages);
}

function typeOf(format: Saved['format'], sent: string): string {
  if (format === 'page') return sent === 'application/xhtml+xml' ? sent : 'text/html';
  if (format) return format === 'sheet' ? 'text/css' : 'text/javascript';
  return sent === 'text/html' ? '' : sent;
}
