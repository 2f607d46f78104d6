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

interface Group extends Omit<Robots, 'sitemaps'> {
  agents: string[];
}

/** Common misspellings count, as does a missing colon: the site's wish is plain. U+FFFD is what a cut BOM leaves. */
const LINE =
  /^[ \t\ufffd]*(?:(?<agent>user[-_ ]?agent)|(?<disallow>dis{1,2}al{1,2}[oa]w|diasllow)|(?<allow>allow)|(?<delay>crawl[-_ ]?delay)|site-?maps?)(?:[ \t]*:|[ \t])(?<value>[^#]*)/i;

/** The name that a User-Agent header or a `user-agent` line starts with. */
export function productToken(agent: string): string {
  return /^(?:\*(?!\S)|[\w-]*)/.exec(agent)?.[0].toLowerCase() ?? '';
}

export function parseRobots(bytes: Uint8Array, userAgent: string): Robots {
  const groups: Group[] = [];
  const sitemaps = new Set<string>();
  let namingAgents = false;
  for (const line of decode(bytes).split(/[\r\n]+/)) {
    const found = LINE.exec(line)?.groups;
    if (!found) continue;
    const value = found.value.trim();
    if (found.agent && !namingAgents) groups.push({ agents: [], rules: [] });
    const group = groups.at(-1);
    if (found.agent) {
      group?.agents.push(productToken(value));
      namingAgents = true;
    } else if (found.allow || found.disallow) {
      if (value) group?.rules.push({ allow: !found.disallow, pattern: percentEncoded(value) });
      namingAgents = false;
    } else if (found.delay) {
      if (group && Number.parseFloat(value) >= 0) group.crawlDelay = Math.ceil(Number.parseFloat(value) * 1000);
    } else if (value) sitemaps.add(value);
  }
  const groupsFor = (token: string) => groups.filter(({ agents }) => token !== '' && agents.includes(token));
  const own = groupsFor(productToken(userAgent));
  const chosen = own.length > 0 ? own : groupsFor('*');
  return {
    rules: chosen.flatMap(({ rules }) => rules),
    crawlDelay: chosen.findLast(({ crawlDelay }) => crawlDelay !== undefined)?.crawlDelay,
    sitemaps: [...sitemaps],
  };
}

/**
 * Tests a path with its query. The RFC equates `%62` with `b`, and the large crawlers, for which sites write their
 * rules, do not. A path is allowed only if it is in both readings.
 */
export function robotsTest(rules: Rule[]): (path: string) => boolean {
  const asWritten = longestMatch(rules);
  const hasEscapes = rules.some(({ pattern }) => pattern.includes('%'));
  const decoded = hasEscapes
    ? longestMatch(rules.map((rule) => ({ ...rule, pattern: unescaped(rule.pattern) })))
    : asWritten;
  return (given) => {
    if (given === '/robots.txt') return true;
    const path = upperCaseEscapes(given);
    return asWritten(path) && (!(hasEscapes || path.includes('%')) || decoded(unescaped(path)));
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
