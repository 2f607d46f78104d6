import { escapeText } from 'entities/escape';

export { escapeText };

/** For a value in double quotes. Browsers now escape "<" and ">" there too, which `entities` does not. */
export function escapeAttribute(value: string): string {
  return escapeText(value).replaceAll('"', '&quot;');
}
