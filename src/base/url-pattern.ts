import { hexEscaped } from './bytes.ts';
import { UsageError } from './errors.ts';

type Test = (text: string) => boolean;

/** Tests a whole text against a pattern in which `*` is any run of characters. It never backtracks. */
export function wildcard(pattern: string): Test {
  const [first, ...middle] = pattern.split(/\*+/);
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first)) return false;
    let at = first.length;
    for (const piece of middle) {
      at = text.indexOf(piece, at);
      if (at < 0) return false;
      at += piece.length;
    }
    return text.length - last.length >= at && text.endsWith(last);
  };
}

/** Writes as `%XX` what a URL cannot hold as it is, and puts escapes in upper case. */
export function percentEncoded(text: string): string {
  return upperCaseEscapes(text).replace(/[^!-~]+|["<>]/g, (run) => hexEscaped(run, '%'));
}

export function upperCaseEscapes(text: string): string {
  return text.includes('%') ? text.replace(/%[\da-f]{2}/gi, (escaped) => escaped.toUpperCase()) : text;
}

export interface UrlPattern {
  /** For a URL as `URL` writes it, without a fragment. */
  matches: Test;
  /** Whether it spells out a host, or part of one. */
  namesHost: boolean;
}

const WHOLE_URL = /^(https?|http\*|\*):\/\/([^/]+)(.*)$/i;
const URL_PARTS = /^(\w+):\/\/([^/]*)(.*)$/;

/** A glob for URLs: `/path/*`, `https://host/path/*` or `*.pdf`. A URL matches with or without its query. */
export function urlPattern(pattern: string): UrlPattern {
  const [, scheme, host, path] = WHOLE_URL.exec(pattern) ?? [];
  if (host !== undefined) {
    const tests = [
      wildcard(scheme.toLowerCase()),
      hostPattern(host),
      endPattern(path || (host.endsWith('*') ? '*' : '/')),
    ];
    const matches: Test = (url) => {
      const parts = URL_PARTS.exec(url);
      return parts !== null && tests.every((test, index) => test(parts[index + 1]));
    };
    return { matches, namesHost: /[^*]/.test(host) };
  }
  const test = endPattern(pattern);
  if (pattern.startsWith('*')) return { matches: test, namesHost: false };
  if (pattern.startsWith('/')) return { matches: (url) => test(URL_PARTS.exec(url)?.[3] ?? ''), namesHost: false };
  throw new UsageError(`the URL pattern "${pattern}" must start with /, * or https://, as in /products/* or *.pdf`);
}

/** Tests a host, with its port if it has one, against a pattern such as `*.example.com`. */
export function hostPattern(pattern: string): Test {
  return wildcard(URL.parse(`http://${pattern}`)?.host ?? pattern.toLowerCase());
}

function endPattern(pattern: string): Test {
  // An accent may have been typed as a character of its own.
  const [typed, composed] = [pattern, pattern.normalize()].map((form) => wildcard(percentEncoded(form)));
  const test: Test = pattern === pattern.normalize() ? typed : (text) => typed(text) || composed(text);
  return (given) => {
    const text = upperCaseEscapes(given);
    return test(text) || (text.includes('?') && test(text.slice(0, text.indexOf('?'))));
  };
}
