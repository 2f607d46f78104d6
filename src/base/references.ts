import { decodeHTML, decodeHTMLAttribute, decodeHTMLStrict } from 'entities/decode';

/** Text with its character references, such as `&amp;`, decoded. */
export const decodeReferences = (text: string): string => (text.includes('&') ? decodeHTML(text) : text);

/** The same for an attribute's value, in which `&copy=1` stays as it is. */
export const decodeAttributeReferences = (text: string): string =>
  text.includes('&') ? decodeHTMLAttribute(text) : text;

/** For text that should have had none, such as a URL in a feed. Only a reference that ends with ";" is taken for one. */
export function decodeWholeReferences(text: string): string {
  return text.includes('&') && text.includes(';') ? decodeHTMLStrict(text) : text;
}
