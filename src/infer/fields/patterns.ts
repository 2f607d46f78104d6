// Regular expressions that cut an example out of a longer text, and will cut its like out of other texts.

const CONTEXT = 40;
const MOST_TRIES = 20;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** A pattern whose first match in `text` is `value`, unless the value is there only as a piece of a word or number. */
export function patternFor(text: string, value: string): string | undefined {
  let at = text.indexOf(value);
  for (let tries = 0; at !== -1 && tries < MOST_TRIES; tries++, at = text.indexOf(value, at + 1)) {
    const before = text.slice(Math.max(0, at - CONTEXT), at);
    const after = text.slice(at + value.length, at + value.length + CONTEXT);
    if (runsOn(before.slice(-2), value) || runsOn(value, after)) continue;
    const found = patterns(before, value, after).find((pattern) => new RegExp(pattern, 'u').exec(text)?.[1] === value);
    if (found) return found;
  }
  return undefined;
}

/** Whether two pieces of text make one word or one number where they meet. */
function runsOn(left: string, right: string): boolean {
  const seam = `${left.slice(-2)}\0${right.slice(0, 2)}`;
  return /\d\0[.,]?\d|\d[.,]\0\d|[\p{Ll}\p{Lu}]\0[\p{Ll}\p{Lu}]/u.test(seam);
}

/** The most general first. */
function patterns(before: string, value: string, after: string): string[] {
  const starts = startsFor(before);
  const found: string[] = [];
  const [, sign, digits] = /^(\p{Sc} ?)?(\d(?:[\d.,]*\d)?)$/u.exec(value) ?? [];
  if (digits !== undefined) {
    const number = `(${literal(sign ?? '')}${/^\d+$/.test(digits) && !sign ? String.raw`\d+(?:,\d{3})*` : String.raw`\d(?:[\d.,]*\d)?`})`;
    const unit = /^ ?\p{L}+/u.exec(after)?.[0];
    found.push(number, ...(unit ? [number + unit] : []), ...starts.map((start) => start + number));
  }
  const ends = endsFor(after);
  return [...found, ...starts.flatMap((start) => ends.map((end) => start + end))];
}

function startsFor(before: string): string[] {
  if (before === '') return ['^'];
  // A label belongs to the template. Before other punctuation stands more data.
  const label = /[\p{L}_][\p{L}_-]*"? ?[:：=][^\p{L}\p{N}]*$/u.exec(before)?.[0];
  const marks = /[^\p{L}\p{N}]+$/u.exec(before)?.[0];
  const pieces = [
    label,
    marks?.trim() ? marks : undefined,
    /\S+ ?$/.exec(before)?.[0],
    /\S+ \S+ ?$/.exec(before)?.[0],
    before,
  ];
  return pieces.flatMap((piece) => (piece ? literal(piece).replace(/\d+/g, String.raw`\d+`) : []));
}

function endsFor(after: string): string[] {
  if (after === '') return ['(.+)'];
  const mark = /^ ?[^\p{L}\p{N} ] ?/u.exec(after)?.[0];
  const word = /^ ?[^ ]+/.exec(after)?.[0];
  const stops = [mark, word, after].flatMap((piece) => (piece ? literal(piece).replace(/\d+/g, String.raw`\d+`) : []));
  const closing = WORD_CHARACTER.test(after) || after.length > 3 ? [] : [`(.+)${literal(after)}$`];
  return [...closing, ...stops.flatMap((stop) => [`(.+?)(?:${stop}|$)`, `(.+)${stop}`])];
}

export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
