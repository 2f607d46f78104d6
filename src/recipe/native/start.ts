// The items of `start`: a crawl's first requests.
import type { Entry } from './entry.ts';
import { type FormValues, formValues, submitSelector } from './follow.ts';

/** A request as a recipe or a function writes it. */
export interface RequestDefinition {
  url: string;
  /** Default: POST with `json` or `form`, else GET. */
  method?: 'GET' | 'POST';
  /** They also go with the links that are followed from it, on its origin. */
  headers?: Readonly<Record<string, string | number>>;
  json?: unknown;
  form?: FormValues;
}

/** With `submit` or `values`, a form on the page is sent, and only its answer is read. */
export interface StartRequest extends RequestDefinition {
  submit?: string;
  values?: FormValues;
}

export const START_KEYS = ['url', 'method', 'headers', 'json', 'form', 'submit', 'values'];
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

export function translateStart(item: Entry): string | StartRequest {
  if (!item.isMap) return startUrl(item);
  const keys = item.entries('a request', START_KEYS);
  const [url, method, headers, json, form, submit, values] = START_KEYS.map((key) => keys.get(key));
  if (json && form) form.fail('a request has "json" or "form", not both', { offset: 'key' });
  const verb = method?.as(String(method.value).toUpperCase()).oneOf(['GET', 'POST']);
  if (json && verb === 'GET') json.fail('a GET has no body', { offset: 'key', hint: 'for a query, write "form"' });
  for (const [name, value] of headers?.entries('headers: a name and a value on each line') ?? []) {
    if (!HEADER_NAME.test(name)) value.fail('this is no name of a header', { offset: 'key' });
    if (typeof value.value !== 'number' && /[^\t -~\u0080-\uffff]/.test(value.string("the header's value").trim()))
      value.fail('a header cannot hold a line break or another control character');
  }
  return {
    ...(item.value as StartRequest),
    url: startUrl(url ?? item.fail('"url" is missing')),
    method: verb,
    form: formValues(form),
    submit: submit && submitSelector(submit),
    values: formValues(values),
  };
}

export const urlOfStart = (start: string | StartRequest) => (typeof start === 'string' ? start : start.url);

function startUrl(item: Entry): string {
  const url = item.string('a URL');
  if (/^[^/]*\/\/[^/?#]*\$\{/.test(url)) {
    item.fail("a variable cannot stand before a URL's path", { hint: 'put it into the path, the query or a header' });
  }
  if (/^https?:$/.test(URL.parse(url)?.protocol ?? '')) return url;
  return item.fail('a crawl starts at an http or https URL', { hint: 'write it in full, like https://example.com/' });
}
