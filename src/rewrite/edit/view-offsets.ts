import type { Source } from '../../tree/source.ts';

export type Decoding = 'text' | 'rawText' | 'attributeValue';

/** What decodes to fewer characters than it has. A reference is taken with an "=", which can keep it from being one. */
const REFERENCE = '&#?\\w+[;=]?|';
const SEQUENCE = '[\\x80-\\xff][\\x80-\\xbf]*|';
const SHRINKING = ['', SEQUENCE, REFERENCE, REFERENCE + SEQUENCE].map((units) => new RegExp(`${units}\\r\\n`, 'g'));

/** From offsets in the decoded value of a range, which must be asked for in ascending order, to offsets in the view. */
export function viewOffsets(
  source: Source,
  start: number,
  stop: number,
  decoding: Decoding,
): (offset: number) => number {
  const markup = source.slice(start, stop);
  const pattern = SHRINKING[(decoding === 'rawText' ? 0 : 2) + Number(source.isUtf8)];
  const unitFrom = (at: number) => {
    pattern.lastIndex = at;
    return pattern.exec(markup);
  };
  let unit = unitFrom(0);
  /** How many more characters the markup has than the value, before `unit`. */
  let surplus = 0;
  return (offset) => {
    while (unit !== null && unit.index - surplus < offset) {
      const unitStop = unit.index + unit[0].length;
      // Only its start shrinks: "&ampx" is "&x".
      surplus += unit[0].length - source[decoding](start + unit.index, start + unitStop).length;
      unit = unitFrom(unitStop);
    }
    return start + offset + surplus;
  };
}
