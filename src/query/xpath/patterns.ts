// Regular expressions have JavaScript's syntax and XPath's flags.
import { detach } from '../../base/strings.ts';

/** The caller knows where in the query the pattern stands. */
export class PatternError extends Error {}

const CACHED_PATTERNS = 100;
const cache = new Map<string, RegExp>();

/** A global expression that others share, so use it only in ways that ignore `lastIndex`. */
export function regexFor(source: string, flags: string): RegExp {
  const key = `${flags}/${source}`;
  let regex = cache.get(key);
  if (!regex) {
    if (cache.size >= CACHED_PATTERNS) cache.clear();
    regex = build(detach(source), flags);
    cache.set(detach(key), regex);
  }
  return regex;
}

function build(written: string, flags: string): RegExp {
  const unknown = /[^imsxqg]/.exec(flags);
  if (unknown)
    throw new PatternError(`unknown regular expression flag "${unknown[0]}"; the flags are i, m, s, x and q`);
  let source = written;
  if (flags.includes('q')) source = source.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  else if (flags.includes('x')) source = source.replace(/(\\.|\[(?:\\.|[^\]\\])*\])|\s/gs, '$1');
  const native = `g${[...'ims'].filter((flag) => flags.includes(flag)).join('')}`;
  try {
    return new RegExp(source, `${native}u`);
  } catch {
    // Unicode mode refuses needless escapes such as \- and \:, which people often write.
    try {
      return new RegExp(source, /\\p\{/i.test(source) ? `${native}u` : native);
    } catch (error) {
      throw new PatternError(`invalid regular expression: ${(error as Error).message.split(': ').at(-1)}`);
    }
  }
}

/** In the replacement, `$0` to `$9` are groups, and `\$` and `\\` are those characters. */
export function replace(text: string, source: string, replacement: string, flags: string): string {
  return text.replace(regexFor(source, flags), (...match) => {
    if (flags.includes('q')) return replacement;
    const groups = match.slice(0, match.findIndex(Number.isInteger));
    return replacement.replace(/\\([\\$])|\$(\d)/g, (_, escaped, group) => escaped ?? groups[group] ?? '');
  });
}

/** Unlike `split`, it leaves out the pattern's groups. */
export function tokenize(text: string, source: string, flags: string): string[] {
  const tokens: string[] = [];
  let start = 0;
  for (const match of text.matchAll(regexFor(source, flags))) {
    if (match[0] === '') throw new PatternError('tokenize() needs a pattern that does not match the empty string');
    tokens.push(text.slice(start, match.index));
    start = match.index + match[0].length;
  }
  return text === '' ? [] : [...tokens, text.slice(start)];
}
