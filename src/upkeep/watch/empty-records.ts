// Where new markup cuts a record short, as a <div> does a <p>, its end tag makes an empty record in the very setting
// of the others. So does an editor's blank line, which is only a change of data, and has a start tag of its own.
import { counted } from '../../base/counted.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { cssQuery } from '../../query/index.ts';
import { NONE } from '../../tree/layout.ts';
import type { Part } from '../parts.ts';
import type { PagePair } from '../relocate/match/page-pair.ts';
import type { Finding } from './finding.ts';
import { isOfNewLook } from './looks.ts';
import { hasNewTemplate } from './new-template.ts';

/** A finding if more records are empty than were. `isMostlySettled`: most stand where old records did. */
export function emptyRecords(pair: PagePair, old: Part, now: Part, isMostlySettled: boolean): Finding | undefined {
  if (!old.holdsRecords) return undefined;
  const emptyIn = (outline: Outline, { readings }: Part) =>
    readings.map(({ node }) => node).filter((node) => outline.length(node) === 0 && !holdsImage(outline, node));
  const [were, are] = [emptyIn(outlineOf(pair.before.tree), old), emptyIn(outlineOf(pair.after.tree), now)];
  if (are.length <= were.length || are.length === now.readings.length) return undefined;
  const mayBeData = isMostlySettled && !are.some((node) => isOfNewLook(pair, node));
  if (mayBeData && !hasNewTemplate(pair, are)) return undefined;
  const message = `it has ${counted(are.length, 'empty record')} among ${now.readings.length}, where it had ${were.length}`;
  return { kind: 'count', message };
}

function holdsImage({ tree }: Outline, node: number): boolean {
  return cssQuery('img, svg, video, iframe').first(tree, node) !== NONE;
}
