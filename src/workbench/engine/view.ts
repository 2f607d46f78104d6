// A page is sent as nodes and not as markup, which a browser might parse into another tree.
// Its frame's sandbox and policy are what keep it harmless; what is left out here is a second barrier.
import { resolveUrl } from '../../base/url.ts';
import type { Document } from '../../dom/document.ts';
import { spliced } from '../../rewrite/edit/splices.ts';
import { quotedUrl } from '../../rewrite/found-url.ts';
import { attributesOf, attributeValue } from '../../tree/attributes.ts';
import { Kind, ROOT } from '../../tree/layout.ts';
import { localName, namespaceUri } from '../../tree/names.ts';
import { Tag } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { type UrlPlace, visitUrls } from '../../tree/urls/index.ts';
import type { PageView, RequestOf, ViewNode } from '../protocol.ts';
import { routedUrl } from '../resources.ts';
import { dataView } from './data-tree.ts';
import { nextLinksOf } from './paging.ts';
import type { Workspace } from './workspace.ts';

/** They stay, without attributes, so that the page's styles count siblings as they should. */
const BARE_ELEMENTS = /^(?:script|meta|base|link|param|set|animate)$/;
const ACTIVE_ATTRIBUTES = /^(?:on.*|srcdoc|autofocus|inert|autoplay|contenteditable|integrity|crossorigin|target|is)$/;
const SHOWN_KINDS = new Set(['image', 'style', 'font']);
/** A script would have moved these into place. */
const LAZY_SOURCE = /^data-(?:src|lazy-src|original)$/;

export function view({ page, resourcePath }: RequestOf<'view'>, workspace: Workspace): PageView {
  const document = workspace.document(page);
  if (document.pageType !== 'html') return dataView(document);
  const { tree } = document;
  const routed = routedValues(document, resourcePath);
  const nodes: ViewNode[] = [];
  for (let id = ROOT + 1; id < tree.end(ROOT); id++) {
    const parent = tree.parent(id);
    if (tree.kind(id) === Kind.Element) {
      nodes.push([id, parent, namespaceUri(tree, id) ?? '', localName(tree, id), shownAttributes(tree, id, routed)]);
    } else if (tree.kind(id) === Kind.Text && tree.tag(parent) !== Tag.script) {
      nodes.push([id, parent, routed.get(id) ?? textValue(tree, id)]);
    }
  }
  const next = nextLinksOf(document).map(({ index }) => index);
  return { nodes, next, isTree: false, quirks: tree.quirks, source: document.sourceText };
}

function shownAttributes(tree: Tree, element: number, routed: Map<number, string | null>): [string, string][] {
  const shown = new Map<string, string>();
  for (const [name, id] of attributesOf(tree, element)) {
    const value = routed.has(id) ? routed.get(id) : attributeValue(tree, id);
    if (typeof value === 'string' && !ACTIVE_ATTRIBUTES.test(name)) shown.set(name, value);
  }
  const name = localName(tree, element);
  if (name === 'link' && /^\s*stylesheet\s*$/i.test(shown.get('rel') ?? '')) return [...shown];
  if (name === 'img') for (const [key, value] of shown) if (LAZY_SOURCE.test(key)) shown.set('src', value);
  return BARE_ELEMENTS.test(name) ? [] : [...shown];
}

/** For each attribute and style text with URLs: its value with all of them led to the server, or `null` to drop it. */
function routedValues({ tree, baseUrl, encoding }: Document, resourcePath: string): Map<number, string | null> {
  const byHolder = new Map<number, UrlPlace[]>();
  visitUrls(tree, (place) => {
    if (!byHolder.get(place.holder)?.push(place)) byHolder.set(place.holder, [place]);
  });
  const change = ({ href, start, stop, quoting }: UrlPlace) => {
    const url = routedUrl(href, resolveUrl(href, baseUrl, encoding), resourcePath);
    return { start, stop, markup: quotedUrl(url, quoting) };
  };
  const values = new Map<number, string | null>();
  for (const [holder, places] of byHolder) {
    const [{ purpose, kind, value, element }] = places;
    if (purpose === 'resource' && SHOWN_KINDS.has(kind)) values.set(holder, spliced(value, places.map(change)));
    // A link keeps its look, and leads nowhere.
    else values.set(holder, tree.tag(element) === Tag.a && purpose === 'navigation' ? '#' : null);
  }
  return values;
}
