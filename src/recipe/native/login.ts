// The `login:` of the crawl section.
import { isXPath } from '../../query/index.ts';
import { css, xpath } from '../parsers/selectors.ts';
import type { Entry } from './entry.ts';

export interface LoginSection {
  /** The page with the form. */
  url: string;
  /** Picks the form or its button, where the page has several. */
  submit?: string;
  /** What to fill in, by the names of the form's fields. */
  values: Record<string, string | number | boolean>;
  /** CSS or XPath that matches on every HTML page of a user who is logged in. */
  check?: string;
}

export const LOGIN_KEYS = ['url', 'submit', 'values', 'check'];

export function translateLogin(section: Entry): LoginSection {
  const keys = section.entries('"url", "values" and "check"', LOGIN_KEYS);
  const needed = (key: string) => keys.get(key) ?? section.fail(`"${key}" is missing`);
  const url = needed('url').string('the URL of the page with the form');
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
    needed('url').fail('a login is at an http or https URL', {
      hint: 'write it in full, like https://example.com/login',
    });
  }
  const values = Array.from(
    needed('values').entries("the names of the form's fields, with their values"),
    ([name, entry]) =>
      typeof entry.value === 'object'
        ? entry.fail('expected text', { hint: 'put a variable in quotes' })
        : [name, entry.value],
  );
  return {
    url,
    submit: selector(keys.get('submit')),
    values: Object.fromEntries(values),
    check: selector(keys.get('check')),
  };
}

function selector(entry: Entry | undefined): string | undefined {
  if (!entry) return undefined;
  const text = entry.string('a selector');
  if (!(isXPath(text) ? xpath : css).compile(text, entry.context()).yieldsNodes)
    entry.fail('this must select elements');
  return text;
}
