// What each item of `follow` finds on a page.
import { UsageError } from '../base/errors.ts';
import type { Request } from '../net/request.ts';
import type { FollowRule } from '../recipe/native/follow.ts';
import type { ExtractOptions, PageReader } from '../recipe/page.ts';
import { path } from '../recipe/parsers/json-path.ts';
import type { Choice } from '../recipe/plan.ts';
import { Recipe } from '../recipe/recipe.ts';
import { takeVerbatim } from '../recipe/take.ts';
import { formRequests } from './forms/index.ts';
import { linkQuery, linksOn } from './links.ts';
import { kindsOf } from './page-kinds.ts';

export type Follow = (FollowRule | { label: string; way: 'selector' }) & {
  /** It is a kind's own, and leads to further pages of one visit. */
  isFurther?: boolean;
};

/** What one `follow` has found. */
export interface FollowResult {
  /** Absolute, and each once. */
  urls: string[];
  forms?: Request[];
  cursor?: unknown;
  /** It has found only links and buttons that need a script or a form. */
  needsSubmit?: boolean;
}

/** What APIs give in place of a cursor after their last page. */
const NO_CURSOR: unknown[] = [null, undefined, false, '', 0, '0', -1, '-1'];
const LINK_VALUE = /<([^>]*)>((?:\s*;(?:[^,;"]|"[^"]*")*)*)/g;
const IS_NEXT = /;\s*rel\s*=\s*(?:"(?:[^"]*\s)?next[\s"]|next\s*(?:;|$))/i;

const compiled = new WeakMap<object, Map<string, Follow[]>>();
const readers = new WeakMap<Choice[], Recipe>();

export const labelOf = (item: string | FollowRule) => (typeof item === 'string' ? item : item.label);

/** Those for a kind of page: its own, and then the crawl's, of which `labels` names the recipe's and the user's. */
export function followsOf(recipe: Recipe<unknown>, labels: readonly string[], kind: number): Follow[] {
  const known = compiled.get(recipe) ?? new Map<string, Follow[]>();
  const key = `${kind} ${labels.join('\n')}`;
  const follows = known.get(key) ?? [
    ...(kindsOf(recipe)[kind]?.follow ?? []).map((item) => ({ ...followOf(item), isFurther: true })),
    ...labels.map((label) => followOf(recipe.crawl?.follow.find((item) => labelOf(item) === label) ?? label)),
  ];
  compiled.set(recipe, known.set(key, follows));
  return follows;
}

export function followOf(item: string | FollowRule): Follow {
  if (typeof item !== 'string') return item;
  if (!item.startsWith('$')) return linkQuery(item) && { label: item, way: 'selector' };
  const fail = (reason: string): never => {
    throw new UsageError(`\`follow\` "${item}": ${reason}`);
  };
  const rule = path.compile(item, { follows: false, isFollowed: false, fail });
  return { label: item, way: 'rule', choices: [{ rule, label: `path: ${item}`, take: takeVerbatim }] };
}

/** Whether its pages are judged by what they list. A link's URL alone shows whether its page is new. */
export const walksList = ({ way, isFurther }: Follow) => isFurther === true || (way !== 'selector' && way !== 'rule');

export const readsJson = (choices: Choice[] = []) => choices.some(({ label }) => label.startsWith('path:'));

export function leadsOf(
  follow: Follow,
  page: PageReader,
  urlsOf: (hrefs: unknown[]) => string[],
  options: ExtractOptions,
): FollowResult {
  const { document } = page;
  if (follow.way === 'count') return { urls: [] };
  if (follow.way === 'submit') return { urls: [], forms: formRequests(document, follow.submit, follow.values) };
  if (follow.way === 'selector') {
    const hrefs = linksOn(document, follow.label);
    const urls = urlsOf(hrefs);
    if (urls.length > 0) return { urls };
    const isScripted = hrefs.some((href) => /^\s*javascript:/i.test(href));
    const isButton = (id: number) => document.nodeAt(id).matches('form, button, input, [onclick]');
    return { urls, needsSubmit: isScripted || linkQuery(follow.label).select(document.tree, 0).some(isButton) };
  }
  // A crawl may meet pages of several types, and a JSONPath has nothing to say about HTML.
  const isForJson = follow.choices.every((choice) => readsJson([choice]));
  if (isForJson && document.pageType !== 'json') return { urls: [] };
  const found = read(follow.choices, follow.way === 'rule', page, options);
  if (follow.way === 'cursor') return { urls: [], cursor: NO_CURSOR.includes(found) ? undefined : found };
  const isLinkHeader = follow.choices.some(({ label }) => /^header: link$/i.test(label));
  return { urls: urlsOf(isLinkHeader ? (found as unknown[]).flatMap(nextInLinkHeader) : (found as unknown[])) };
}

/** https://www.rfc-editor.org/rfc/rfc8288#section-3 */
function nextInLinkHeader(value: unknown): unknown[] {
  if (typeof value !== 'string' || !value.includes('<')) return [value];
  return [...value.matchAll(LINK_VALUE)].flatMap(([, url, parameters]) => (IS_NEXT.test(parameters) ? url : []));
}

/** As a recipe of one field, so that patterns and scripts run under the time limit. */
function read(choices: Choice[], all: boolean, page: PageReader, options: ExtractOptions): unknown {
  const fields = [{ name: 'follow', choices, all }];
  const reader = readers.get(choices) ?? new Recipe({ syntax: 'native', fields, columns: undefined }, '');
  readers.set(choices, reader);
  const { warnings, defaults } = page;
  Object.assign(page, { warnings: [], record: undefined });
  const [{ follow }] = reader.extractPage(page, options, () => {});
  Object.assign(page, { warnings: [...warnings, ...page.warnings], defaults });
  return follow;
}
