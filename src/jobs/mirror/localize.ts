// Makes a saved body work from a file: URL, where there are no headers and every file is an origin of its own.
import { isAsciiBytes } from '#platform';
import { decode, sniffEncoding } from '../../base/encoding.ts';
import { resolveUrl } from '../../base/url.ts';
import { parse } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { crawlUrl, originOf } from '../../net/urls.ts';
import type { Editor } from '../../rewrite/editor.ts';
import type { UrlMapper } from '../../rewrite/found-url.ts';
import { rewrite } from '../../rewrite/rewrite.ts';
import { mapStyleSheetUrls } from '../../rewrite/style-sheet.ts';
import { sheetText } from '../references.ts';
import { dataUrl, MODULE_SCRIPTS, modulesOf, withAbsoluteImports } from './modules.ts';
import { relativeHref, type SavedFile, type SavedSite } from './saved-site.ts';

/** For a file: URL, which a page on the web may not load and its copy could. */
const NOTHING = 'about:invalid';
const BOM = '\ufeff';
const CHARSET_TAGS = 'meta[charset], meta[http-equiv=content-type i]';
/** A policy names the hosts that the files are no longer on, and no preload with CORS can succeed. */
const OF_THE_SERVER =
  'meta[http-equiv=content-security-policy i], link[rel~=modulepreload i], link[rel~=preload i][as=fetch i]';
/** The size was checked when the page was fetched. */
const ANY_SIZE = { maxPageBytes: Number.POSITIVE_INFINITY };

export function localized(saved: SavedFile, site: SavedSite): Uint8Array | string {
  const { format, contentType, url } = saved;
  const body = site.body(saved);
  if (format === 'page') return localPage(body, saved, site);
  // A byte order mark outranks @charset and the page's encoding, as the header did.
  const needsMark = /charset/i.test(contentType ?? '') && (!isAsciiBytes(body) || /utf-16/i.test(contentType ?? ''));
  if (format === 'sheet') {
    const mapper: UrlMapper = (_, { url }) =>
      url?.startsWith('file:') ? NOTHING : url?.startsWith('http') ? site.hrefOf(url, saved.file) : undefined;
    return mapStyleSheetUrls(needsMark ? BOM + sheetText(body, contentType) : body, mapper, { url, ...ANY_SIZE });
  }
  const isText = format === 'script' || saved.type === 'text/plain';
  return needsMark && isText ? BOM + decode(body, sniffEncoding(body, { contentType }).encoding) : body;
}

function localPage(body: Buffer, { url, contentType, file, type }: SavedFile, site: SavedSite): Uint8Array {
  let encoding = '';
  const edit = (editor: Editor) => {
    const page = editor.document;
    encoding = page.encoding;
    editor.remove(OF_THE_SERVER).removeAttribute('base[href]', 'href');
    // The hash is of the file before it was rewritten, and both attributes ask for CORS.
    editor.removeAttribute('[integrity]', 'integrity').removeAttribute('[crossorigin]', 'crossorigin');
    if (page.css(CHARSET_TAGS).length === 0 || sniffEncoding(body).encoding !== encoding) {
      editor.remove(CHARSET_TAGS).insertRawHtml('/html/head', 'prepend', `<meta charset="${encoding}"/>`);
    }
    const special = new Map([
      ...moduleSources(editor, file, site),
      ...(type === 'text/html' ? inlinedSprites(editor, site) : []),
    ]);
    editor.mapUrls((href, { base, purpose, kind, element }) => {
      const replacement = element && (kind === 'script' || element.name === 'use') ? special.get(element) : undefined;
      if (replacement !== undefined) return replacement;
      const target = resolveUrl(href, base, encoding);
      if (purpose === 'resource' && target?.startsWith('file:')) return NOTHING;
      if (target === null || !/^https?:/.test(target) || (href[0] === '#' && base === url)) return undefined;
      return purpose === 'navigation' || purpose === 'resource' ? site.hrefOf(target, file) : target;
    });
  };
  const result = rewrite(body, edit, { url, contentType, ...ANY_SIZE });
  // No tag can declare UTF-16, and XML heeds none.
  const needsMark = encoding.startsWith('UTF-16') || (type !== 'text/html' && encoding !== 'UTF-8');
  return needsMark ? Buffer.from(BOM + decode(result, encoding)) : result;
}

/** Adds the page's import map, and gives the new `src` of its module scripts. */
function* moduleSources(editor: Editor, file: string, site: SavedSite): Generator<[Node, string]> {
  const page = editor.document;
  const roots = modulesOf(page);
  if (roots.length === 0) return;
  const scripts = page.css(MODULE_SCRIPTS);
  editor.insertRawHtml(scripts[0], 'before', `<script src="${relativeHref(file, site.moduleFile(roots))}"></script>`);
  for (const script of scripts) {
    const src = script.attr('src');
    const url = src && crawlUrl(resolveUrl(src, page.baseUrl, page.encoding) ?? '');
    if (url) yield [script, dataUrl('text/javascript', `import ${JSON.stringify(url)};`)];
    else if (src === null && script.parent?.name !== 'svg')
      editor.setRawHtml(script, withAbsoluteImports(script.textContent ?? '', page.baseUrl));
  }
}

/** `<use>` cannot reach into another file, so the sprites are put in the page. Gives the new targets. */
function* inlinedSprites(editor: Editor, site: SavedSite): Generator<[Node, string]> {
  const page = editor.document;
  const uses = page.css('svg use');
  /** Each sprite's ids get a prefix, as they may be the page's too. */
  const prefixes = new Map<SavedFile, string>();
  for (const use of uses) {
    const href = use.attr('href') ?? use.attr('xlink:href') ?? '';
    const sprite = /^[^#]+#/.test(href) ? site.find(resolveUrl(href, page.baseUrl, page.encoding)) : undefined;
    // A browser takes a sprite only from the page's own origin.
    if (!sprite || sprite.format || originOf(sprite.url) !== originOf(page.url as string)) continue;
    if (!prefixes.has(sprite)) {
      prefixes.set(sprite, `sprite${prefixes.size}-`);
      editor.insertRawHtml(
        use,
        'before',
        `<defs>${spriteMarkup(site.body(sprite), prefixes.get(sprite) as string)}</defs>`,
      );
    }
    yield [use, `#${prefixes.get(sprite)}${href.slice(href.indexOf('#') + 1)}`];
  }
}

function spriteMarkup(body: Buffer, prefix: string): string {
  const svg = parse(body, { ...ANY_SIZE, type: 'html' }).css('svg')[0]?.outerHTML ?? '';
  // No script of a sprite runs while it is a file of its own.
  const inert = rewrite(
    svg,
    (editor) => editor.remove('script, foreignObject').remove("//@*[starts-with(name(), 'on')]"),
    ANY_SIZE,
  );
  return inert.replace(/\sid="|href="#|url\((?:&quot;|')?#/g, `$&${prefix}`).replace(/^<svg\b[^>]*>/, '<svg>');
}
