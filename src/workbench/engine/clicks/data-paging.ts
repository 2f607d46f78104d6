// How a clicked value of an API or a feed may lead to its next page.
import type { FollowDefinition } from '../../../recipe/native/follow.ts';
import type { DataNode } from '../data-tree.ts';

export const URL_VALUE = /^(?:https?:\/\/|\/|\?)\S+$/;
const SAYS_NEXT = /next|^(?:end_?)?cursor$|^after$|continu|scroll_?id|page_?token/i;
const SAYS_BACK = /prev|^has|^is|total|count/i;
const PAGE_NUMBER = /^(?:current_?)?(?:page|paged|p)(?:_?(?:number|no|num|index))?$/i;
const OFFSET = /^(?:offset|skip|start|start_?(?:at|index)|from)$/i;
const CURSOR = /cursor|token|after|continu|scroll|marker/i;

export interface DataPaging {
  follow: FollowDefinition;
  /** Whether a plain click means it. */
  isLikely: boolean;
}

/** `path` finds the value, which lies outside the `rows`. */
export function pagingBy(lineage: DataNode[], path: string, url: string | null, rows: number): DataPaging | undefined {
  const { value = '' } = lineage.at(-1) as DataNode;
  const words = lineage.flatMap(({ label, relation }) => [String(label).replace(/^@/, ''), relation ?? []].flat());
  const name = words.at(-1) as string;
  const saysNext = words.some((word) => SAYS_NEXT.test(word)) && !SAYS_BACK.test(name);
  if (URL_VALUE.test(value)) return { follow: path, isLikely: saysNext };
  if (/^(?:true|false|null|)$|\s/.test(value)) return undefined;
  const isNumber = /^\d+$/.test(value);
  if (isNumber && !saysNext && (PAGE_NUMBER.test(name) || OFFSET.test(name))) {
    const isOffset = OFFSET.test(name);
    const param =
      parameterIn(url, isOffset ? OFFSET : PAGE_NUMBER) ?? name.replace(/^current_?/i, '').replace(/^P/, 'p');
    return rows > 0 ? { follow: { param, step: isOffset ? rows : 1 }, isLikely: true } : undefined;
  }
  if (isNumber && !saysNext) return undefined;
  const own = name.replace(/^next_?/i, '').replace(/^./, (letter) => letter.toLowerCase());
  const kind = [PAGE_NUMBER, OFFSET].find((pattern) => pattern.test(own)) ?? CURSOR;
  // GraphQL's `endCursor` is sent as `after`.
  const guess = /^end_?cursor$/i.test(own) ? 'after' : own || (isNumber ? 'page' : 'cursor');
  return { follow: { param: parameterIn(url, kind) ?? guess, value: path }, isLikely: saysNext };
}

/** A bare list tells nothing of its pages, but its address may. */
export function pagingOfAddress(url: string | null, rows: number): FollowDefinition | undefined {
  const [page, offset] = [parameterIn(url, PAGE_NUMBER), parameterIn(url, OFFSET)];
  if (page !== undefined) return { param: page, step: 1 };
  return offset === undefined || rows === 0 ? undefined : { param: offset, step: rows };
}

const parameterIn = (url: string | null, pattern: RegExp) =>
  [...(URL.parse(url ?? '')?.searchParams.keys() ?? [])].find((name) => pattern.test(name));
