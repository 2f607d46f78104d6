import type { Node } from '../dom/node.ts';
import { type UrlKind, type UrlPlace, visitUrls } from '../tree/urls/index.ts';
import { absoluteUrl, rootsOf, type Selection } from './scope.ts';

export type ResourceKind = Exclude<UrlKind, 'link'>;
export const RESOURCE_KINDS: readonly ResourceKind[] = [
  'image',
  'script',
  'style',
  'font',
  'audio',
  'video',
  'frame',
  'other',
];

export interface Resource {
  /** Absolute, or `null` where `href` cannot be resolved. */
  url: string | null;
  /** As written. */
  href: string;
  kind: ResourceKind;
}

/** Inline data and the placeholders that name no file. */
const NO_FILE = /^(?:#|(?:data|about|javascript|blob):)/i;

/** The files that a page or selection loads, each once, in order. */
export function resources(selection: Selection): Resource[] {
  const found = new Map<string, Resource>();
  for (const node of rootsOf(selection, 'resources')) {
    visitUrls(node.tree, (place) => add(node, place, found), node.index, node.tree.end(node.index));
  }
  return [...found.values()];
}

function add(node: Node, { href, kind, purpose }: UrlPlace, found: Map<string, Resource>): void {
  if (purpose !== 'resource' || kind === 'link' || NO_FILE.test(href)) return;
  const url = absoluteUrl(node, href);
  const earlier = found.get(url ?? href);
  if (earlier === undefined) found.set(url ?? href, { url, href, kind });
  // A preload may not say what the file is, but its use does.
  else if (earlier.kind === 'other') earlier.kind = kind;
}
