import type * as Entities from 'entities/decode';
import { lazy } from './lazy.ts';

/** Its table of names takes milliseconds to unpack, which a short run may never need. */
export const entities = lazy<typeof Entities>(() => require('entities/decode'));

/** Text with its character references, such as `&amp;`, decoded. */
export function decodeReferences(text: string): string {
  return text.includes('&') ? entities().decodeHTML(text) : text;
}

/** The same for an attribute's value, in which `&copy=1` stays as it is. */
export function decodeAttributeReferences(text: string): string {
  return text.includes('&') ? entities().decodeHTMLAttribute(text) : text;
}
