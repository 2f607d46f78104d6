// The one list of the attributes that hold URLs.
import { splitOnWhitespace } from '../../base/whitespace.ts';
import { AttributeKey, getAttribute } from '../attributes.ts';
import { Namespace } from '../layout.ts';
import { knownTag, Tag } from '../tags.ts';
import type { Tree } from '../tree.ts';
import type { UrlKind, UrlUse } from './place.ts';

/** `lazy` is a URL that a script moves into place. As sites name these freely, the value may be something else. */
export type UrlSyntax = 'url' | 'lazy' | 'srcset' | 'list' | 'refresh' | 'css';

/** What an attribute's URLs are for on an element; `undefined` if it holds none there. */
type UseOf = (tree: Tree, element: number) => UrlUse | undefined;

export interface UrlAttribute {
  key: AttributeKey;
  syntax: UrlSyntax;
  useOf: UseOf;
}

const resource = (kind: UrlKind): UrlUse => ({ kind, purpose: 'resource' });
const IMAGE = resource('image');
const SCRIPT = resource('script');
const STYLE = resource('style');
const AUDIO = resource('audio');
const VIDEO = resource('video');
const FRAME = resource('frame');
const OTHER = resource('other');
const LINK: UrlUse = { kind: 'link', purpose: 'navigation' };
/** What `rel=prefetch` is for, unless `as` says otherwise. */
const NEXT_PAGE: UrlUse = { ...LINK };
const SUBMISSION: UrlUse = { kind: 'other', purpose: 'submission' };
const PREFIX: UrlUse = { kind: 'other', purpose: 'prefix' };

/** From an object whose keys list names to a map with an entry for each name. */
function byName<Value>(groups: Record<string, Value>): Map<string, Value> {
  return new Map(Object.entries(groups).flatMap(([names, value]) => names.split(' ').map((name) => [name, value])));
}

const LINK_RELATIONS = byName({
  stylesheet: STYLE,
  'icon apple-touch-icon apple-touch-icon-precomposed apple-touch-startup-image mask-icon': IMAGE,
  modulepreload: SCRIPT,
  'manifest preload': OTHER,
  prefetch: NEXT_PAGE,
  'preconnect dns-prefetch': PREFIX,
  pingback: SUBMISSION,
});

const PRELOADED = byName({
  image: IMAGE,
  'script worker': SCRIPT,
  style: STYLE,
  font: resource('font'),
  audio: AUDIO,
  video: VIDEO,
});

const META_PROPERTIES = byName<UrlUse>({
  'og:url twitter:url': { kind: 'link', purpose: 'metadata' },
  'og:image og:image:url og:image:secure_url twitter:image twitter:image:src': { kind: 'image', purpose: 'metadata' },
  'og:video og:video:url og:video:secure_url': { kind: 'video', purpose: 'metadata' },
  'og:audio og:audio:url og:audio:secure_url': { kind: 'audio', purpose: 'metadata' },
});

const [REL, AS, TYPE, HTTP_EQUIV, PROPERTY, NAME] = ['rel', 'as', 'type', 'http-equiv', 'property', 'name'].map(
  (name) => new AttributeKey(name),
);

function keyword(tree: Tree, element: number, key: AttributeKey): string {
  return getAttribute(tree, element, key)?.trim().toLowerCase() ?? '';
}

const linkUse: UseOf = (tree, element) => {
  const uses = splitOnWhitespace(keyword(tree, element, REL)).flatMap((rel) => LINK_RELATIONS.get(rel) ?? []);
  const use = uses.find(({ kind }) => kind !== 'other' && kind !== 'link') ?? uses[0] ?? LINK;
  return use === OTHER || use === NEXT_PAGE ? (PRELOADED.get(keyword(tree, element, AS)) ?? use) : use;
};

const sourceUse: UseOf = (tree, element) => {
  const parent = tree.tag(tree.parent(element));
  return parent === Tag.audio
    ? AUDIO
    : parent === Tag.video
      ? VIDEO
      : parent === Tag.picture
        ? IMAGE
        : typeUse(tree, element);
};

const typeUse: UseOf = (tree, element) => PRELOADED.get(keyword(tree, element, TYPE).split('/')[0]) ?? OTHER;
const inputUse: UseOf = (tree, element) => (keyword(tree, element, TYPE) === 'image' ? IMAGE : undefined);
const refreshUse: UseOf = (tree, element) => (keyword(tree, element, HTTP_EQUIV) === 'refresh' ? LINK : undefined);
const metaUse: UseOf = (tree, element) =>
  META_PROPERTIES.get(keyword(tree, element, PROPERTY) || keyword(tree, element, NAME));

/** Outside the listed elements, an `href` in SVG names an image or a part of one. */
const svgUse: UseOf = (tree, element) => (tree.namespace(element) === Namespace.Svg ? IMAGE : undefined);
const svgScriptUse: UseOf = (tree, element) => svgUse(tree, element) && SCRIPT;

/** Elements such as `<amp-img>`. */
const customImageUse: UseOf = (tree, element) =>
  tree.tagNames.nameOf(tree.tag(element)).endsWith('-img') ? IMAGE : undefined;

/** Scripts give a box its background from `data-src`, and as often load anything else. */
const lazyBoxUse: UseOf = (tree, element) => customImageUse(tree, element) ?? OTHER;

/** Keys list element names; `*` stands for all others. */
type Uses = Record<string, UrlUse | UseOf>;

const SOURCES: Uses = {
  img: IMAGE,
  script: SCRIPT,
  'iframe frame': FRAME,
  audio: AUDIO,
  video: VIDEO,
  source: sourceUse,
  embed: typeUse,
  track: OTHER,
  input: inputUse,
};

export const LAZY_SOURCES =
  'data-src data-lazy-src data-lazysrc data-lazy-img data-original-src data-lazyload data-lazy data-original data-echo data-img-url';

const LIST: [names: string, syntax: UrlSyntax, uses: Uses][] = [
  ['href', 'url', { 'a area': LINK, link: linkUse, base: PREFIX, script: svgScriptUse, '*': svgUse }],
  ['xlink:href', 'url', { a: LINK, script: svgScriptUse, '*': svgUse }],
  ['src', 'url', SOURCES],
  ['srcset', 'srcset', { 'img source': IMAGE }],
  ['imagesrcset', 'srcset', { link: IMAGE }],
  ['poster', 'url', { video: IMAGE }],
  ['background', 'url', { 'body table thead tbody tfoot tr td th': IMAGE }],
  ['data', 'url', { object: typeUse }],
  ['manifest', 'url', { html: OTHER }],
  ['cite', 'url', { 'blockquote q del ins': LINK }],
  ['longdesc', 'url', { 'img iframe frame': LINK }],
  ['action', 'url', { form: SUBMISSION }],
  ['formaction', 'url', { 'button input': SUBMISSION }],
  ['ping', 'list', { 'a area': SUBMISSION }],
  ['content', 'refresh', { meta: refreshUse }],
  ['content', 'url', { meta: metaUse }],
  ['style', 'css', { '*': IMAGE }],
  [LAZY_SOURCES, 'lazy', SOURCES],
  ['data-src', 'lazy', { '*': lazyBoxUse }],
  ['src', 'url', { '*': customImageUse }],
  ['srcset', 'srcset', { '*': customImageUse }],
  ['data-srcset data-lazy-srcset', 'srcset', { '*': IMAGE }],
  ['data-bg data-background data-background-image data-poster', 'lazy', { '*': IMAGE }],
];

function compile(uses: Uses): UseOf {
  const named = byName(uses);
  const others = named.get('*');
  const byTag: (UrlUse | UseOf | undefined)[] = [];
  for (const [name, use] of named) if (name !== '*') byTag[knownTag(name)] = use;
  return (tree, element) => {
    const use = byTag[tree.tag(element)] ?? others;
    return typeof use === 'function' ? use(tree, element) : use;
  };
}

/** Where a name is listed twice, the first entry that has a use on an element counts. */
export const URL_ATTRIBUTES: readonly UrlAttribute[] = LIST.flatMap(([names, syntax, uses]) => {
  const useOf = compile(uses);
  return names.split(' ').map((name) => ({ key: new AttributeKey(name), syntax, useOf }));
});
