// An upper bound on the steps that a backtracking search can take, read from the pattern's form.

const TOKEN =
  /\\(?:x[\da-f]{2}|[pu]\{[^}]*\}|u[\da-f]{4}|.)|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<?[=!]|:|<\w+>))?|(?:[*+?]|\{[\d,]+\})\??|./gis;
const LOOP = /^(?:[*+]|\{\d)/;
const MAY_SKIP = /^(?:[*?]|\{0)/;
const ONE_CHARACTER = /^(?![()|^$*+?]|\\[bB])/;
const BEYOND_ASCII = /^\.|^\[\^|\\(?:[DSWspPuc0]|x[89a-fA-F])|[^ -~]/;
const ASCII = Array.from({ length: 0x80 }, (_, code) => String.fromCharCode(code));

/** The most steps that one pass over a text of a given length can take. */
export function costOf(source: string, flags: string): (length: number) => number {
  const tokens: string[] = source.match(TOKEN) ?? [];
  const repeatsGroup = tokens.some((token, index) => LOOP.test(token) && tokens[index - 1] === ')');
  if (repeatsGroup || tokens.some((token) => /^\\[1-9k]/.test(token))) return () => Number.POSITIVE_INFINITY;

  const branches = tokens.filter((token) => token === '|' || token[0] === '?').length;
  const isStraight = branches === 0 && !tokens.some((token) => /^\(\?<?[=!]/.test(token));
  const path = isStraight ? tokens.filter((token) => !/^[()]/.test(token)) : tokens;
  // A loop that ends the pattern is never gone back into.
  const loops = path.flatMap((token, index) =>
    LOOP.test(token) && !(isStraight && index === path.length - 1 && token[0] !== '{') ? index : [],
  );
  // A loop that cannot match what follows it has one way to succeed. It adds a scan; any other multiplies the ways.
  const forks = loops.filter(
    (index) =>
      !isStraight || MAY_SKIP.test(path[index + 2] ?? '') || !areApart(path[index - 1], path[index + 1], flags),
  );
  const degree = 1 + forks.length + (forks.length < loops.length ? 1 : 0);
  const perWay = forks.length > 0 ? path.length - forks[0] : 1;
  return (length) => 2 ** branches * ((length + 1) * tokens.length + (perWay * (length + 1) ** degree) / degree);
}

/** Whether two tokens each stand for one character, and surely never for the same. */
function areApart(one: string, other: string | undefined, flags: string): boolean {
  const both = [one, other ?? '$'];
  if (!both.every((token) => ONE_CHARACTER.test(token)) || both.every((token) => BEYOND_ASCII.test(token)))
    return false;
  try {
    const [first, second] = both.map((token) => new RegExp(token, flags));
    return !ASCII.some((character) => first.test(character) && second.test(character));
  } catch {
    return false;
  }
}
