// Where new markup cuts a record short, as a <div> does a <p>, its end tag makes an empty record in the very setting
// of the others. So does an editor's blank line, which is only a change of data.
import { type Outline, outlineOf } from '../outline.ts';
import type { Part } from '../parts.ts';
import type { PagePair } from '../repair/page-pair.ts';
import type { Finding } from './finding.ts';
import { hasNewTemplate } from './new-template.ts';

/** A finding if more records are empty than were. `isSettled`: they all stand where old records did. */
export function emptyRecords(pair: PagePair, old: Part, now: Part, isSettled: boolean): Finding | undefined {
  if (!old.holdsRecords) return undefined;
  const emptyIn = (outline: Outline, { readings }: Part) =>
    readings.map(({ node }) => node).filter((node) => outline.length(node) === 0);
  const [were, are] = [emptyIn(outlineOf(pair.before.tree), old), emptyIn(outlineOf(pair.after.tree), now)];
  if (are.length <= were.length || are.length === now.readings.length) return undefined;
  if (isSettled && !hasNewTemplate(pair, are)) return undefined;
  const message = `${are.length} of its ${now.readings.length} records are empty, where ${were.length} were`;
  return { kind: 'count', message };
}
