import type { Node } from '../dom/node.ts';
import { type UrlKind, visitUrls } from '../tree/urls/index.ts';
import { absoluteUrl, checkNode } from './scope.ts';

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

/** The files that a page or node loads, each once, in order. */
export function resources(node: Node): Resource[] {
  checkNode(node, 'resources');
  const { tree, index } = node;
  const found = new Map<string, Resource>();
  visitUrls(
    tree,
    ({ href, kind, purpose }) => {
      if (purpose !== 'resource' || kind === 'link' || NO_FILE.test(href)) return;
      const url = absoluteUrl(node, href);
      const earlier = found.get(url ?? href);
      if (earlier === undefined) found.set(url ?? href, { url, href, kind });
      // A prefetch does not say what the file is, but its use does.
      else if (earlier.kind === 'other') earlier.kind = kind;
    },
    index,
    tree.end(index),
  );
  return [...found.values()];
}
