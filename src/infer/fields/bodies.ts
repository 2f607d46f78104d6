// The body of a record is its running text, such as the message of a forum post with its quotes and paragraphs.
import { addToGroup } from '../../base/groups.ts';
import { shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { NONE } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';
import { plainClasses } from '../selectors/peers.ts';

/** The share of records that must have a body, and that of bodies which must have running text of their own. */
const [LEAST_FILL, LEAST_RUNNING] = [0.75, 0.4];
/** In letters. */
const [SHORTEST_SENTENCE, SHORTEST_MEAN, MOST_COMPARED, PIECE] = [25, 45, 400, 4];
const ID = new AttributeKey('id');
const PARAGRAPH = /^(?:p|pre|ul|ol|br)$/;
const BESIDE_BODY = /signature|\bsig\b|comments|replies|children|user-?info|profile/i;

/** For each record its body, or NONE. Empty if the records have none. */
export function bodiesOf(outline: Outline, runs: readonly number[][]): number[] {
  let level = runs.every((run) => run.length === 1) ? runs.flat() : wordiest(outline, runs);
  const present = () => level.filter((id) => id !== NONE);
  while (present().length > 0 && shareOf(present(), (id) => hasRunningText(outline, id)) < LEAST_RUNNING)
    level = wordiest(
      outline,
      level.map((id) => (id === NONE ? [] : outline.children(id))),
    );
  const letters = present().reduce((sum, id) => sum + outline.length(id), 0);
  const isBody =
    letters > SHORTEST_MEAN * runs.length &&
    shareOf([...level.keys()], (at) => level[at] !== NONE && mayHoldTitle(outline, level[at], runs[at][0])) <= 0.5;
  return isBody ? level : [];
}

/** Of each record's elements, the one of the kind with the most text that does not repeat from record to record. */
function wordiest(outline: Outline, choices: readonly number[][]): number[] {
  const kinds = new Map<string, [record: number, element: number][]>();
  for (const [record, elements] of choices.entries()) {
    const counts = new Map<string, number>();
    for (const id of elements.filter((one) => outline.length(one) > 0)) {
      if (choices[record].length > 1 && BESIDE_BODY.test(outline.classes(id).join(' '))) continue;
      const kind = `${outline.name(id)}.${plainClasses(outline, id)[0] ?? getAttribute(outline.tree, id, ID)}`.replace(
        /\d+/g,
        '',
      );
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      addToGroup(kinds, `${kind} ${counts.get(kind)}`, [record, id]);
    }
  }
  const [best] = [...kinds.values()]
    .filter((found) => found.length >= LEAST_FILL * choices.length)
    .map((found) => ({
      found: new Map(found),
      variety: new Set(found.flatMap(([, id]) => piecesOf(outline, id))).size,
    }))
    .sort((one, other) => other.variety - one.variety);
  return choices.map((_, record) => best?.found.get(record) ?? NONE);
}

/** Runs of a few letters stand in for words, which some scripts do not set apart. */
function piecesOf(outline: Outline, element: number): string[] {
  const start = outline.offsets[element];
  const letters = outline.letters.slice(start, start + Math.min(outline.length(element), MOST_COMPARED));
  const text = letters.replace(/\d/g, '');
  return Array.from({ length: text.length - PIECE + 1 }, (_, at) => text.slice(at, at + PIECE));
}

function hasRunningText(outline: Outline, element: number): boolean {
  const isParagraph = (id: number) => PARAGRAPH.test(outline.name(id)) && outline.classes(id).length === 0;
  const inOthers = outline
    .children(element)
    .filter((id) => !isParagraph(id))
    .reduce((sum, id) => sum + outline.length(id), 0);
  return outline.length(element) - inOthers >= SHORTEST_SENTENCE;
}

/** A title is a link or a heading, or the emphasised start of a text. */
function mayHoldTitle(outline: Outline, body: number, record: number): boolean {
  const { tree, offsets } = outline;
  const start = outline.ancestors(outline.textNodeAt(offsets[body]), tree.parent(record));
  const isQuote = start.some((id) => id > body && /quote/i.test(outline.name(id) + outline.classes(id)));
  const isMention = outline.letters[offsets[body]] === '@';
  const isEmphasised = !isQuote && !isMention && start.some((id) => /^(?:a|h[1-6]|b|strong)$/.test(outline.name(id)));
  if (offsets[body] === offsets[record] || isEmphasised) return true;
  const title = cssQuery('a[href], h1, h2, h3, h4')
    .select(tree, record)
    .find((id) => outline.length(id) > 0);
  return title !== undefined && outline.contains(body, title);
}
