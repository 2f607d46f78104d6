import { escapeText } from 'entities/escape';

export { escapeText };

/** For a value in double quotes. Browsers now escape "<" and ">" there too, which `entities` does not. */
export function escapeAttribute(value: string): string {
  const escaped = escapeText(value);
  return escaped.includes('"') ? escaped.replaceAll('"', '&quot;') : escaped;
}
