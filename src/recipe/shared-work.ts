// Work that is the same for many records of a page is done once. Else `each` would make it quadratic.
import { Memo } from '../query/run.ts';
import { ROOT } from '../tree/layout.ts';
import type { Tree } from '../tree/tree.ts';
import type { ReadRecord } from './field-readers.ts';
import type { PageReader } from './page.ts';
import type { Fields, Hit } from './plan.ts';
import type { RecipeWarning } from './problems.ts';
import type { Take } from './take.ts';

/** A node with less markup than this is read again faster than its result is looked up. */
const LARGE_NODE = 512;

type Read<Extra, Result> = (hit: Hit, page: PageReader, extra: Extra) => Result;

type Hits = Hit[] | Hit | undefined;

interface Kept<Result> {
  result: Result;
  warning: { kind: RecipeWarning['kind']; problem: string } | undefined;
}

/** `read`, done once a page for each key. A problem that it had is reported again for each record. */
function remembering<Extra, Result extends Hits>(
  read: Read<Extra, Result>,
  keyOf: (hit: Hit) => unknown,
): Read<Extra, Result> {
  const newResults = () => new Map<unknown, Kept<Result>>();
  return (hit, page, extra) => {
    const results = page.once(newResults);
    const kept = results.get(keyOf(hit));
    if (kept) {
      if (kept.warning) page.warn(kept.warning.kind, kept.warning.problem);
      return kept.result;
    }
    const earlierWarnings = page.warnings.length;
    const result = shared(read(hit, page, extra));
    const last = page.warnings.slice(earlierWarnings).findLast(({ field }) => field !== undefined);
    const problem = page.lastProblem;
    results.set(keyOf(hit), { result, warning: last && problem ? { kind: last.kind, problem } : undefined });
    return result;
  };
}

/** Marks the data that was found, so that a record takes a copy. */
function shared<Result extends Hits>(result: Result): Result {
  for (const hit of [result].flat()) {
    if (typeof hit === 'object' && typeof hit.value === 'object') hit.isShared = true;
  }
  return result;
}

/** For what does not depend on its scope. Nobody may change the result. */
export function oncePerPage<Extra, Result extends Hits>(read: Read<Extra, Result>): Read<Extra, Result> {
  return remembering(read, () => undefined);
}

/** For what depends only on its hit. Nobody may change the result. */
export function oncePerHit<Extra, Result extends Hits>(read: Read<Extra, Result>): Read<Extra, Result> {
  return remembering(read, (hit) => hit);
}

/** Whether other records are likely to find this hit too, and it is worth remembering: a large node beyond the scope. */
export function isSharedNode(hit: Hit, scope: Hit, page: PageReader): boolean {
  if (typeof hit !== 'number' || typeof scope !== 'number' || hit === scope) return false;
  const { tree } = page;
  return (hit < scope || hit >= tree.end(scope)) && isLarge(tree, hit);
}

function isLarge(tree: Tree, id: number): boolean {
  return tree.isImplied(id) || tree.stop(id) - tree.start(id) > LARGE_NODE;
}

/** For nodes that many records find. */
export function takingOnce(take: Take): Take {
  const memo = new Memo(() => new Map<number, string>());
  return (tree, id, document) => {
    if (!isLarge(tree, id)) return take(tree, id, document);
    const texts = memo.of({ tree, scope: ROOT, variables: undefined });
    if (!texts.has(id)) texts.set(id, take(tree, id, document));
    return texts.get(id) as string;
  };
}

/** For nested fields that depend only on their hit. Each record gets a copy of its own. */
export function nestedOnce(read: ReadRecord): ReadRecord {
  const newRecords = () => new Map<Hit, Fields>();
  return (hit, page, trace) => {
    if (trace || !isSharedNode(hit, page.scope, page)) return read(hit, page, trace);
    const records = page.once(newRecords);
    if (records.has(hit)) return copyOf(records.get(hit)) as Fields;
    const earlierWarnings = page.warnings.length;
    const record = read(hit, page, trace);
    if (page.warnings.length === earlierWarnings) records.set(hit, record);
    return record;
  };
}

/** Not `structuredClone`, which would spoil the objects that a plug-in makes. */
export function copyOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, copyOf(item)]));
}
