// Describes each piece of a page by many small facts, of which a redesign leaves some standing.
import { attributeName, attributeValue } from '../../tree/attributes.ts';
import { textValue } from '../../tree/text-content.ts';
import { kindOfName, NameKind, wordsOf } from '../names.ts';
import type { Outline } from '../outline.ts';
import type { FactWriter, Numbering } from './facts.ts';
import { meaningsOf, plainWords } from './meanings.ts';
import { LONGEST_TEXT, type Piece, VALUE_ATTRIBUTE } from './pieces.ts';

/** Is told a group of facts on one topic, which share the weight. */
type Note = (topic: string, weight: number, facts: readonly (string | number)[]) => void;

const MOST_WORDS = 20;
const NEIGHBOURS = 6;
const ANCESTORS = 5;
const LEVEL_TOPICS = [0, 1, 2].map((level) => ({
  tag: `tag ${level}`,
  class: `class ${level}`,
  place: `place ${level}`,
  size: `size ${level}`,
}));
const ROLE_ATTRIBUTE = /^(?:id|itemprop|itemtype|property|name|rel|role|data-(?:test|testid|test-id|qa|cy|field))$/;

/** What other pieces use of a piece too. */
interface Looks {
  tags: string[];
  classes: string[];
  roles: string[];
  nameWords: string[];
  attributes: string[];
  values: string[];
  /** Its text with one digit for each number, or nothing if it is too long for a label. */
  label: string;
  shape: string;
}

/** What a piece's ancestors tell of it: facts with their weights, and the ancestors' ranks and tags. */
interface Surroundings {
  facts: number[];
  weights: number[];
  route: string;
  path: string;
}

/** Gives a function that tells the facts of each piece. It must be called for them in document order. */
export function describer(
  outline: Outline,
  anchors: Map<Piece, number[]>,
  numbering: Numbering,
  writer: FactWriter,
): (piece: Piece) => void {
  const noteTo =
    (sink: Pick<FactWriter, 'add'>): Note =>
    (topic, weight, facts) => {
      if (facts.length === 0) return;
      const numberOf = numbering(topic);
      for (let at = 0; at < facts.length; at++)
        if (facts[at] !== '') sink.add(numberOf(facts[at]), weight / facts.length);
    };
  const note = noteTo(writer);
  // Siblings have the same surroundings.
  const surroundings = new Map<Piece | undefined, Surroundings>();
  const known = new Map<Piece, Looks>();
  const looks = (piece: Piece) => known.get(piece) ?? (known.set(piece, looksOf(outline, piece)).get(piece) as Looks);
  let heading = '';
  let titleEnd: number | undefined;
  return (piece) => {
    const own = looks(piece);
    noteContent(outline, piece, own, note);
    note('tag', 2.5, own.tags);
    note('class', 3, own.classes);
    note('role', 4, own.roles);
    const key = keyOf(piece, looks);
    note('key', 5, [key]);
    const words = key === '' ? own.nameWords : [...new Set([...own.nameWords, ...plainWords([key])])];
    note('name', 2.5, words);
    note('meaning', 5, meaningsOf([...own.tags, ...words], [piece.text, ...own.values]));
    note('attribute', 1.2, own.attributes);
    note('value', 2.5, own.values);
    note('classes', 0.5, [own.classes.length]);
    const children = piece.children.slice(0, NEIGHBOURS).map(looks);
    note('children', 1, [Math.min(piece.children.length, 12)]);
    note(
      'child tag',
      1.2,
      children.flatMap(({ tags }) => tags),
    );
    note('child name', 1.2, children.flatMap(({ nameWords }) => nameWords).slice(0, MOST_WORDS));
    note(
      'child shape',
      1,
      children.map(({ shape }) => shape),
    );
    noteNeighbours(piece, looks, note);
    if (!surroundings.has(piece.parent)) surroundings.set(piece.parent, surroundingsOf(outline, piece, looks, noteTo));
    const { facts, weights, route, path } = surroundings.get(piece.parent) as Surroundings;
    for (let at = 0; at < facts.length; at++) writer.add(facts[at], weights[at]);
    note('route', 1.5, [piece.rank + route]);
    note('path', 1.5, [own.tags.at(-1) + path]);
    note('repeats', 1, roughly(Math.log2(outline.samePath(piece.elements[0]).length)));
    note('height', 1, roughly((10 * outline.offsets[piece.elements[0]]) / (outline.letters.length + 1)));
    note('holds', 2, anchors.get(piece) ?? []);
    // The nearest surroundings that are known again, and the next larger ones.
    let [outer, inner] = [piece.parent, anchors.get(piece)];
    for (let level = 1, found = 0; outer && found < 2 && level <= ANCESTORS; level++, outer = outer.parent) {
      const around = anchors.get(outer);
      if (around === undefined || around.join() === inner?.join()) continue;
      note(`among ${level}`, 3 / ++found, around);
      inner = around;
    }
    note('heading', 1.5, [heading]);
    const start = outline.offsets[piece.elements[0]];
    if (titleEnd !== undefined && start >= titleEnd)
      note('below title', 1.5, roughly(Math.log10(start - titleEnd + 10)));
    if (own.tags.includes('h1') && piece.length > 0) titleEnd = start + piece.length;
    if (own.tags.some((tag) => /^h[1-6]$/.test(tag))) heading = own.label;
  };
}

function looksOf(outline: Outline, { elements, text }: Piece): Looks {
  const { tree } = outline;
  const [roles, attributes, values]: string[][] = [[], [], []];
  const some = elements.length > 6 ? [...elements.slice(0, 3), ...elements.slice(-3)] : elements;
  const classes = some.flatMap((id) => outline.classes(id));
  const names = classes.filter((name) => kindOfName(name) !== NameKind.Styling);
  for (const element of some) {
    for (let id = element + 1, end = tree.contentStart(element); id < end; id++) {
      const name = attributeName(tree, id);
      if (name === 'class') continue;
      const value = attributeValue(tree, id).slice(0, LONGEST_TEXT);
      attributes.push(name);
      if (name === 'href')
        attributes.push(value.replace(/^(?:https?:)?\/\/[^/]*/, '').replace(/(?<=.[/?]).*|[^/?]*$/s, ''));
      if (VALUE_ATTRIBUTE.test(name)) values.push(value);
      if (!ROLE_ATTRIBUTE.test(name)) continue;
      roles.push(`${name}=${value}`);
      names.push(value);
    }
  }
  const tags = some.map((id) => outline.name(id));
  const telling = tags.filter((tag) => tag !== 'div' && tag !== 'span');
  return {
    classes,
    roles,
    attributes,
    values,
    tags: telling.length > 0 ? telling : tags.slice(-1),
    nameWords: plainWords(names).slice(0, MOST_WORDS),
    label: text.length <= 60 ? text.replace(/\d+/g, '0').replace(/[:：]$/, '') : '',
    shape: text.length > 40 ? 'long' : shapeOf(text),
  };
}

/** What names a value, wherever it stands: the header of its column, or a label before it or at its start. */
function keyOf(piece: Piece, looks: (piece: Piece) => Looks): string {
  const { parent, rank, children } = piece;
  const isLabel = (one: Piece) =>
    /[:：]$/.test(one.text) || looks(one).tags.some((tag) => tag === 'dt' || tag === 'th');
  if (children.length === 1 && isLabel(children[0])) return looks(children[0]).label;
  if (parent === undefined || isLabel(piece)) return '';
  const headers = [parent.parent?.parent?.children[0], parent.parent?.children[0]].find(
    (row) =>
      row?.children.length === parent.children.length && row.children.every((cell) => looks(cell).tags.includes('th')),
  );
  if (headers) return looks(headers.children[rank]).label;
  return rank > 0 && isLabel(parent.children[rank - 1]) ? looks(parent.children[rank - 1]).label : '';
}

/** `£51.77` is `£0.0`, and any run of letters is `a`. */
function shapeOf(text: string): string {
  return text
    .replace(/[\p{L}\p{M}]+/gu, 'a')
    .replace(/\d+/g, '0')
    .replace(/(?:a0|0a){2,}[a0]?/g, 'x')
    .slice(0, 8);
}

/** Two coarse scales that overlap, so that near numbers share at least one mark. */
function roughly(number: number): number[] {
  return [2 * Math.floor(number), 2 * Math.round(number) + 1];
}

function noteContent(outline: Outline, piece: Piece, { label, shape }: Looks, note: Note): void {
  const [element] = piece.elements;
  const length = outline.length(element);
  note('text', 5, [piece.text]);
  note('word', 5, wordsIn(outline, element));
  note('label', 1.5, [label]);
  note('shape', 2, [shape]);
  note('length', 1.5, roughly(Math.log2(length + 1)));
}

/** The first words of an element's text. */
export function wordsIn(outline: Outline, element: number, most = MOST_WORDS): string[] {
  const { tree, offsets } = outline;
  const words: string[] = [];
  for (let at = offsets[element]; at < offsets[tree.end(element)] && words.length < most; ) {
    const node = outline.textNodeAt(at);
    words.push(
      ...wordsOf(
        textValue(tree, node)
          .trim()
          .slice(0, 15 * most),
      ),
    );
    at = offsets[node + 1];
  }
  return words.slice(0, most);
}

function noteNeighbours(piece: Piece, looks: (piece: Piece) => Looks, note: Note): void {
  const { parent, rank } = piece;
  if (parent === undefined) return;
  const siblings = parent.children;
  const [before, after] = [siblings[rank - 1], siblings[rank + 1]].map((one) => one && looks(one));
  const near = siblings
    .slice(Math.max(0, rank - NEIGHBOURS / 2), rank + NEIGHBOURS / 2 + 1)
    .filter((one) => one !== piece)
    .map(looks);
  // In a pair, such as a table's row of a name and a value, each tells what the other is.
  note(
    'beside',
    siblings.length === 2 ? 5 : 2,
    near.map(({ label }) => label),
  );
  note(
    'beside shape',
    1,
    near.map(({ shape }) => shape),
  );
  note('before', 2.5, [before?.label ?? '']);
  note('after', 1, [after?.label ?? '']);
  note('before tag', 0.7, before?.tags ?? ['none']);
  note('after tag', 0.5, after?.tags ?? ['none']);
  note('rank', 1, [rank]);
  note('siblings', 1, [siblings.length]);
}

function surroundingsOf(
  outline: Outline,
  piece: Piece,
  looks: (piece: Piece) => Looks,
  noteTo: (sink: Pick<FactWriter, 'add'>) => Note,
): Surroundings {
  const facts: number[] = [];
  const weights: number[] = [];
  const note = noteTo({ add: (fact, weight) => facts.push(fact) && weights.push(weight) });
  const above: Piece[] = [];
  for (let outer = piece.parent; outer && above.length < ANCESTORS; outer = outer.parent) above.push(outer);
  for (const [level, outer] of above.slice(0, LEVEL_TOPICS.length).entries()) {
    const { tags, classes, roles, nameWords } = looks(outer);
    const share = 1 / (level + 1);
    const topics = LEVEL_TOPICS[level];
    note(topics.tag, share, tags);
    note(topics.class, 1.5 * share, [...roles, ...classes].slice(0, NEIGHBOURS));
    note('outer name', 1.5 * share, nameWords.slice(0, NEIGHBOURS));
    note(topics.place, 0.7, [`${outer.rank}/${outer.parent?.children.length}`]);
    note(topics.size, 0.7, roughly(Math.log2(outline.length(outer.elements[0]) + 1)));
    const before = outer.parent?.children[outer.rank - 1];
    if (before) note('outer before', share, [looks(before).label]);
  }
  note('lineage', 1.5, [above.map(({ children }) => children.length).join()]);
  const route = above.map(({ rank }) => `,${rank}`).join('');
  return { facts, weights, route, path: above.map((one) => `,${looks(one).tags.at(-1)}`).join('') };
}
