// robots.txt, as in https://www.rfc-editor.org/rfc/rfc9309
import { decode } from '../../base/encoding.ts';
import { percentEncoded, upperCaseEscapes, wildcard } from '../../base/url-pattern.ts';

export interface Rule {
  allow: boolean;
  pattern: string;
}

/** What a robots.txt says to one crawler. */
export interface Robots {
  rules: Rule[];
  /** In milliseconds. */
  crawlDelay?: number;
  /** As written. */
  sitemaps: string[];
}

interface Group {
  rules: Rule[];
  /** Whether it names us, and whether it names `*`. */
  own?: boolean;
  any?: boolean;
}

/** Common misspellings count, as does a missing colon: the site's wish is plain. U+FFFD is what a cut BOM leaves. */
const LINE =
  /^[ \t\ufffd]*(?:(?<agent>use[rg][-_ ]?agent)|(?<disallow>d[ie]s{1,2}al{1,2}[oa]w|diasllow)|(?<allow>allow)|(?<delay>crawl[-_ ]?delay)|site-?maps?)(?:[ \t]*:|[ \t])(?<value>[^#]*)/i;

/** A crawler's name in its User-Agent header. One that starts as browsers do has it after "compatible;". */
export function productToken(agent: string): string {
  return firstName(/^Mozilla\/.*?\bcompatible; *(?!MSIE\b)(\w.*)/i.exec(agent)?.[1] ?? agent);
}

function firstName(agent: string): string {
  return /^(?:\*(?!\S)|[\w-]*)/.exec(agent)?.[0].toLowerCase() ?? '';
}

/** The RFC allows no digits in a name, so `bot1` in a file names `bot`, as it does for the large crawlers. */
function isNameOf(token: string, name: string): boolean {
  return token !== '' && name.replace(/\d.*/, '') === token;
}

export function parseRobots(bytes: Uint8Array, token: string): Robots {
  const groups: Group[] = [];
  const sitemaps = new Set<string>();
  const delays: { own?: number; any?: number } = {};
  // A Crawl-delay does not end a group's list of agents, but is meant only for those named just before it.
  const awaitingDelay = new Set<'own' | 'any'>();
  let last: 'agent' | 'delay' | 'rule' = 'rule';
  for (const line of decode(bytes).split(/[\r\n]+/)) {
    const found = LINE.exec(line)?.groups;
    if (!found) continue;
    const value = found.value.trim();
    if (found.agent) {
      if (last === 'rule') groups.push({ rules: [] });
      if (last !== 'agent') awaitingDelay.clear();
      last = 'agent';
      const name = firstName(value);
      const kind = name === '*' ? 'any' : isNameOf(token.toLowerCase(), name) && 'own';
      if (!kind) continue;
      groups[groups.length - 1][kind] = true;
      awaitingDelay.add(kind);
    } else if (found.allow || found.disallow) {
      if (value) groups.at(-1)?.rules.push({ allow: !found.disallow, pattern: percentEncoded(value) });
      last = 'rule';
    } else if (found.delay) {
      const seconds = Number.parseFloat(value);
      if (seconds >= 0)
        for (const kind of awaitingDelay) delays[kind] = Math.min(Math.ceil(seconds * 1000), Number.MAX_SAFE_INTEGER);
      if (last === 'agent') last = 'delay';
    } else if (value) sitemaps.add(value);
  }
  const kind = groups.some(({ own }) => own) ? 'own' : 'any';
  const rules = groups.filter((group) => group[kind]).flatMap((group) => group.rules);
  return { rules, crawlDelay: delays[kind], sitemaps: [...sitemaps] };
}

/**
 * Tests a path with its query. The RFC equates `%62` with `b`, and the large crawlers, for which sites write their
 * rules, do not. A path is allowed only if it is in both readings.
 */
export function robotsTest(rules: Rule[]): (path: string) => boolean {
  const asWritten = longestMatch(rules);
  const hasEscapes = rules.some(({ pattern }) => pattern.includes('%'));
  const decoded = hasEscapes
    ? longestMatch(rules.map((rule) => ({ ...rule, pattern: unescaped(rule.pattern).replace(/\$(?!$)/g, '%24') })))
    : asWritten;
  return (given) => {
    const path = upperCaseEscapes(given);
    return (
      asWritten(path) &&
      (!(hasEscapes || path.includes('%')) || decoded(unescaped(hasEscapes ? withSpecialsEscaped(path) : path)))
    );
  };
}

function longestMatch(rules: Rule[]): (path: string) => boolean {
  const tests = rules
    .toSorted((a, b) => b.pattern.length - a.pattern.length || Number(b.allow) - Number(a.allow))
    .map(({ allow, pattern }) => ({
      allow,
      matches: wildcard(pattern.endsWith('$') ? pattern.slice(0, -1) : `${pattern}*`),
    }));
  return (path) => tests.find(({ matches }) => matches(path))?.allow ?? true;
}

/** Decodes the characters that mean the same escaped or not. */
function unescaped(text: string): string {
  return text.replace(/%([2-7][\dA-F])/g, (escaped, hex) => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return /[\w.~-]/.test(character) ? character : escaped;
  });
}

/** A rule can name a literal `*` or `$` only by its escape. */
function withSpecialsEscaped(path: string): string {
  return path.replaceAll('*', '%2A').replaceAll('$', '%24');
}
