// A request keeps `${NAME}` as it is written until the moment that it is sent, so that no value is stored or shown.
import { formEscaped } from '../../base/form-escape.ts';
import type { HttpClient } from '../client.ts';
import { FetchError } from '../fetch-error.ts';
import type { FetchRequest, Step } from '../fetcher.ts';
import { type HttpResponse, headerValue } from '../messages.ts';
import { originOf } from '../urls.ts';

export type Variables = Readonly<Record<string, string>>;

/** Also as a URL or a form encodes it. The encoding of a form that is not sent in UTF-8 follows the name. */
const MENTION = /(?:\$|%24)(?:\{|%7B)(\w+)(?:%3A([\w-]+))?(?:\}|%7D)/gi;
/** In a URL, with what stands before it: `key=` or `/`. */
const MENTION_IN_URL = new RegExp(`([\\w.%-]+=|/[\\w.-]*)${MENTION.source}`, 'gi');

export const variablesIn = (text: string) => Array.from(text.matchAll(MENTION), ([, name]) => name);

export function filled(text: string, variables: Variables, encode = (value: string) => value): string {
  return text.replace(MENTION, (mention, name, encoding) => {
    if (!Object.hasOwn(variables, name)) return mention;
    return encoding ? formEscaped(variables[name], encoding) : encode(variables[name]);
  });
}

/** Puts the values in, for origins that the user named. */
export function fillVariables(variables: Variables, client: HttpClient): Step {
  return (next) => async (request) => {
    const sent = withValues(request, variables);
    if (!sent) return next(request);
    const origin = originOf(request.url);
    if (!client.getsCredentials(origin) || originOf(sent.url) !== origin) {
      throw new FetchError(request.url, { kind: 'url', reason: unnamedOrigin(origin) });
    }
    try {
      return withoutValues(await next(sent), request.url, variables);
    } catch (error) {
      throw error instanceof FetchError ? new FetchError(request.url, { ...error }) : error;
    }
  };
}

export const unnamedOrigin = (origin: string) =>
  `logins and variables go only to origins that you name; if they are meant for this one, add \`credentialUrls: ['${origin}']\``;

function withValues(request: FetchRequest, variables: Variables): FetchRequest | undefined {
  const { url, headers = {}, body } = request;
  const texts = [url, ...Object.values(headers), typeof body === 'string' ? body : ''];
  if (!texts.some((text) => variablesIn(text).some((name) => Object.hasOwn(variables, name)))) return undefined;
  const type = Object.entries(headers).find(([name]) => /^content-type$/i.test(name))?.[1] ?? '';
  const inJson = (value: string) => JSON.stringify(value).slice(1, -1);
  const encode = /json/i.test(type) ? inJson : /urlencoded/i.test(type) ? encodeURIComponent : undefined;
  return {
    ...request,
    url: filled(url, variables, encodeURIComponent),
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, filled(value, variables)])),
    body: typeof body === 'string' ? filled(body, variables, encode) : body,
  };
}

/** An API repeats its key in the URL of its next page. Only there is it safe to tell a value from the page's own text. */
function withoutValues(response: HttpResponse, url: string, variables: Variables): HttpResponse {
  const echoes = Array.from(url.matchAll(MENTION_IN_URL)).filter(([, , name]) => variables[name]);
  const restored = (text: string) =>
    echoes.reduce((result, [whole, start]) => {
      const echo = filled(whole, variables, encodeURIComponent).replace(/[.*()+]/g, '\\$&');
      const mention = encodeURIComponent(decodeURIComponent(whole.slice(start.length)));
      return result.replace(new RegExp(`${echo}(?![\\w%.-])`, 'g'), () => start + mention);
    }, text);
  if (echoes.length === 0) return { ...response, url };
  const { location, headers, body } = response;
  const link = headerValue(headers, 'link') && restored(String(headers.link));
  const text = Buffer.from(restored(body.toString('latin1')), 'latin1');
  return { ...response, url, location: location && restored(location), headers: { ...headers, link }, body: text };
}
