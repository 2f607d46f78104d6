// A page's label is its main text. This finds how much of each block is in that text.
import { wordsOf } from '../../bench/support/labelled-pages.js';
import source from './source.js';

const SHINGLE = 4;
const HEAVIEST_PAGE = 3;

/** For each block, the share of its words that are content, and how much it matters to the page's F1. */
export function targetsOf({ tree, blocks, leaves }, labelText) {
  const words = blocks.map(() => []);
  for (const { id, block } of leaves) {
    if (tree.tag(id) === 0) for (const word of wordsOf(source.textValue(tree, id))) words[block].push(word);
  }
  const wanted = wordsOf(labelText);
  const covered = coveredWords(words.flat(), wanted);
  const lines = countsOf(labelText.split(/\n| \| /).map((line) => wordsOf(line).join(' ')));
  const texts = words.map((own) => own.join(' '));
  let offset = 0;
  const targets = words.map((own, index) => {
    offset += own.length;
    if (own.length === 0) return 0;
    const hits = covered.subarray(offset - own.length, offset).reduce((sum, hit) => sum + hit, 0);
    return lines.has(texts[index]) ? 1 : hits / own.length;
  });
  dropRepeats(texts, targets, ` ${wanted.join(' ')} `);
  const found = targets.reduce((sum, target, index) => sum + target * words[index].length, 0);
  // A label that is mostly not in the page says little about its blocks.
  const trust = Math.min(1, found / (0.7 * wanted.length + 1)) ** 2;
  const scale = Math.max(wanted.length, 200);
  const weights = words.map((own) => Math.min(own.length + 1, scale / 4) / scale);
  // A short text among much else can lose no more than its page's F1.
  const damping = Math.min(1, HEAVIEST_PAGE / weights.reduce((sum, weight) => sum + weight, 0));
  return { targets, weights: weights.map((weight) => weight * trust * damping) };
}

function coveredWords(words, wanted) {
  const shingleAt = (all, at) => all.slice(at, at + SHINGLE).join(' ');
  const shingles = new Set(wanted.map((_, at) => shingleAt(wanted, at)));
  const vocabulary = new Set(wanted);
  const covered = new Uint8Array(words.length);
  for (let at = 0; at < words.length; at++) {
    if (vocabulary.has(words[at]) && shingles.has(shingleAt(words, at))) covered.fill(1, at, at + SHINGLE);
  }
  return covered;
}

function countsOf(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Of a text that the page has more often than the label, those count that stand among other content. */
function dropRepeats(texts, targets, label) {
  const counts = countsOf(texts);
  const places = new Map();
  for (const [index, text] of texts.entries()) {
    if (targets[index] > 0.5 && counts.get(text) > 1) places.set(text, [...(places.get(text) ?? []), index]);
  }
  const isUnique = (index) => counts.get(texts[index]) === 1;
  const support = (index) =>
    [-2, -1, 1, 2].reduce((sum, step) => sum + (isUnique(index + step) ? targets[index + step] : 0), 0);
  for (const [text, indexes] of places) {
    const allowed = Math.max(1, label.split(` ${text} `).length - 1);
    for (const index of indexes.sort((a, b) => support(b) - support(a)).slice(allowed)) targets[index] = 0;
  }
}
