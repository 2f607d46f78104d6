import { oneLine } from '../../base/whitespace.ts';
import type { Document } from '../../dom/document.ts';
import { overlap } from '../../infer/selectors/names.ts';
import { outlineOf, squeeze } from '../../infer/selectors/outline.ts';
import { jsonLdValues } from './places.ts';

const SHOWN = 3;
const LEAST_LIKENESS = 0.2;

/** The values on a page that are most like one that is not there. */
export function nearestValues(page: Document, value: string): string[] {
  const outline = outlineOf(page.tree);
  const longest = 3 * value.length + 20;
  const texts = new Set([
    ...outline.groups.flat().flatMap((id) => (outline.length(id) <= longest ? outline.text(id) : [])),
    ...page.xpath('//@title | //@alt | //@href | //@src | //@value | //@datetime').map(({ text }) => oneLine(text)),
    ...jsonLdValues(page).map((entry) => String(entry.value)),
  ]);
  const wanted = pairsIn(value);
  return [...texts]
    .filter((text) => text.length <= 2 * longest)
    .map((text) => ({ text, likeness: overlap(wanted, pairsIn(text)) }))
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((one, other) => other.likeness - one.likeness)
    .slice(0, SHOWN)
    .map(({ text }) => text);
}

function pairsIn(text: string): Set<string> {
  const letters = ` ${squeeze(text).toLowerCase()} `;
  return new Set(Array.from({ length: letters.length - 1 }, (_, at) => letters.slice(at, at + 2)));
}
