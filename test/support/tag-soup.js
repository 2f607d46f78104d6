import fc from 'fast-check';

const words = (text) => text.trim().split(/\s+/);

/** Tags that act on each other, so that short inputs reach the rare rules. */
const THEMES = [
  'a b i nobr font p div span li button h1 address search dialog',
  'table tr td th tbody thead caption colgroup col b a p div form input select template',
  'svg math mi mtext mglyph annotation-xml foreignObject desc title clipPath g p b font table td br script',
  'html head body frameset frame noframes noscript meta title style script template p br base',
  'select option optgroup hr input textarea button div b table td keygen datalist',
  'ul ol li dl dd dt ruby rb rt rp rtc pre listing form h2 h3 object marquee applet image x-y',
  'script style textarea title xmp iframe noembed plaintext pre b svg table',
].map(words);

const ATTRIBUTES = [
  ...['', '', '', '', '', '/', ' id=1', ' id=2', ' ID="1" id=3', " a='x>y' b", ' type=hidden', ' color=red'],
  ...[' encoding="text/html"', ' viewbox=0 xlink:href=#a', ' t="&amp=&lt;&notit\r\n\0é"', ' =a "b\0=c/d'],
];

const PIECES = [
  ...[
    'x',
    'y z',
    ' ',
    '\n',
    '\r',
    '\r\n',
    '\t',
    '\0',
    'é',
    '庭',
    '🌵',
    '&amp;',
    '&not',
    '&#10;',
    '&#32;',
    '&#x0;',
    '&',
    ';',
  ],
  ...[
    '<',
    '>',
    '</',
    '</>',
    '<!--',
    '-->',
    '--!>',
    '<!--c-->',
    '<!-->',
    '<!x>',
    '<?p d?>',
    '<?xml?>',
    '<![CDATA[',
    ']]>',
  ],
  ...['<!DOCTYPE html>', '<!doctype html public "-//W3C//DTD HTML 4.01 Transitional//EN">', '"', "'"],
];

function soupOf(tags) {
  const tag = fc.constantFrom(...tags);
  const piece = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(tag, fc.constantFrom(...ATTRIBUTES)).map(([name, rest]) => `<${name}${rest}>`) },
    { weight: 3, arbitrary: tag.map((name) => `</${name}>`) },
    { weight: 3, arbitrary: fc.constantFrom(...PIECES) },
  );
  return fc.array(piece, { minLength: 1, maxLength: 30, size: 'max' });
}

/** Broken markup, as a list of its pieces. */
export const soupPieces = fc.oneof(...[...THEMES, THEMES.flat()].map(soupOf));
export const tagSoup = soupPieces.map((pieces) => pieces.join(''));

/** The size and seed of a property test. Set SOUP_RUNS and SOUP_SEED for a longer or another search. */
export function runs(quick) {
  return { numRuns: Number(process.env.SOUP_RUNS ?? quick), seed: Number(process.env.SOUP_SEED ?? 1) };
}
