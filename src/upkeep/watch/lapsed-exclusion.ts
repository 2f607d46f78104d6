// A selector such as `p:not(.advert)` goes on matching when that class is renamed, and takes in what it left out.
import { addToGroup } from '../../base/groups.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { markupOf } from '../../infer/selectors/peers.ts';
import { quoted } from '../../recipe/problems.ts';
import type { Part } from '../parts.ts';
import type { PagePair } from '../relocate/match/page-pair.ts';
import type { Finding } from './finding.ts';
import { hasNewTemplate } from './new-template.ts';

/** A finding if, after a redesign, a list has more sorts of item, and none beside it that is left out as before. */
export function findLapsedExclusion(pair: PagePair, old: Part, now: Part): Finding | undefined {
  if (!old.all) return undefined;
  const after = outlineOf(pair.after.tree);
  const [was, is] = [sortsOf(outlineOf(pair.before.tree), old), sortsOf(after, now)];
  if (!was.leavesSortOut || is.leavesSortOut || is.sorts.size <= was.sorts.size || !hasNewTemplate(pair))
    return undefined;
  const [[rarest]] = [...is.sorts.values()].sort((one, other) => one.length - other.length);
  return { kind: 'moved', message: `it now reads items that it left out, such as ${quoted(after.text(rarest))}` };
}

/** The items by their markup, and whether a sibling of theirs with their tag and some text has other markup. */
function sortsOf(outline: Outline, { readings }: Part) {
  const items = readings.map(({ node }) => outline.elementOf(node));
  const sorts = new Map<string, number[]>();
  for (const item of items) addToGroup(sorts, markupOf(outline, item), item);
  const parents = new Set(items.map((item) => outline.tree.parent(item)));
  const isLeftOut = (id: number) =>
    parents.has(outline.tree.parent(id)) && outline.length(id) > 0 && !sorts.has(markupOf(outline, id));
  const paths = new Set(items.map((item) => outline.samePath(item)));
  return { sorts, leavesSortOut: [...paths].some((peers) => peers.some(isLeftOut)) };
}
