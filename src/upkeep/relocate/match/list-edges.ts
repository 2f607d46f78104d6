// Scores judge one piece at a time. These rules look at a list as a whole: is it there twice, in parts, or mixed?
import { addToGroup } from '../../../base/groups.ts';
import { shareOf } from '../../../base/sample.ts';
import { overlap } from '../../../infer/selectors/names.ts';
import type { IndexedPage } from '../features/indexed-page.ts';
import { ancestorsOf, type Piece } from '../features/pieces.ts';
import { wordsIn } from '../features/words.ts';
import { Membership, VALUES } from '../weights.ts';
import { type Memberships, piecesAtLeast } from './membership.ts';
import type { Task } from './task.ts';

/** Items are compared word by word in lists up to this long. */
const MOST_COMPARED = 200;

const wordSets = ({ outline }: IndexedPage, pieces: Piece[]) =>
  pieces.map(({ elements }) => new Set(wordsIn(outline, elements[0])));
const isNearlyAll = <Item>(items: Item[], test: (item: Item) => boolean) => shareOf(items, test) >= VALUES.nearlyAll;

export function trimList(task: Task, memberships: Memberships): Memberships {
  for (const surplusIn of [copiesIn, otherListsIn]) {
    const items = piecesAtLeast(memberships, Membership.Possible);
    if (items.length > 0) for (const piece of surplusIn(task, items)) memberships.delete(piece);
  }
  return memberships;
}

/** A page may hold a list twice, for wide and narrow screens, or repeat some of it elsewhere. One copy is wanted. */
function copiesIn({ after, candidates }: Task, likeliestFirst: Piece[]): Piece[] {
  const { wanted } = candidates;
  const items = likeliestFirst.filter(({ text }) => text !== '').sort((one, other) => one.index - other.index);
  const variety = (pieces: Piece[]) => new Set(pieces.map(({ text }) => text)).size / pieces.length;
  const leastVariety = VALUES.nearlyAll * variety([...wanted]);
  const mayBeRepeated = variety([...wanted]) >= (items.length > wanted.size ? VALUES.nearlyAll : 1);
  if (items.length < 2 || !mayBeRepeated) return [];
  const isCopy = (kept: Piece[], rest: Piece[]) => {
    if (kept.length < 2 || rest.length === 0 || variety(kept) < leastVariety) return false;
    const texts = new Set(kept.map(({ text }) => text));
    const unique = rest.filter(({ text }) => !texts.has(text));
    // A few items that come again in the same markup are data.
    if (2 * rest.length < kept.length && rest.some(({ kind }) => kind === kept[0].kind)) return false;
    if (unique.length <= (1 - VALUES.nearlyAll) * rest.length && !unique.some((one) => candidates.hasOldText(one)))
      return true;
    // A copy may be worded otherwise, or in other units. Each item is then most like the one in its own place.
    if (kept.length !== rest.length || kept.length > MOST_COMPARED || items.length <= wanted.size) return false;
    const [ours, theirs] = [wordSets(after, kept), wordSets(after, rest)];
    const isInPlace = (at: number) =>
      ours.every((words, other) => other === at || overlap(words, theirs[at]) < overlap(ours[at], theirs[at]));
    return kept.length > VALUES.shortestColumn && isNearlyAll([...kept.keys()], isInPlace);
  };
  const [best] = likeliestFirst;
  const holders = [...new Set([best, items[0], items[items.length - 1]].flatMap(ancestorsOf))];
  const isIn = (holder: Piece) => (item: Piece) => after.outline.contains(holder.elements[0], item.elements[0]);
  const copies = [...holders.map(isIn), (item: Piece) => item.kind === best.kind].flatMap((isKept) => {
    const rest = items.filter((item) => !isKept(item));
    return isCopy(items.filter(isKept), rest) ? [rest] : [];
  });
  return copies.sort((one, other) => other.length - one.length)[0] ?? [];
}

/** Where one part of the page has nearly all the old items, the groups outside it that are of another sort. */
function otherListsIn(task: Task, items: Piece[]): Piece[] {
  const { before, after } = task;
  const { wanted } = task.candidates;
  const successors = successorsAmong(task, items);
  if (new Set(successors).size < Math.max(wanted.size * VALUES.nearlyAll, VALUES.shortestColumn)) return [];
  const holder = after.outline.around(successors.map(({ elements }) => elements[0]));
  const groups = new Map<string, Piece[]>();
  for (const item of items)
    if (!after.outline.contains(holder, item.elements[0]))
      addToGroup(groups, `${item.kind} ${item.parent?.index}`, item);
  if (items.length - [...groups.values()].flat().length < wanted.size * VALUES.nearlyAll) return [];
  const unreadTexts = new Set(before.pieces.flatMap((piece) => (wanted.has(piece) ? [] : piece.text)));
  const meanLength = (pieces: Piece[]) => pieces.reduce((sum, { length }) => sum + length, 0) / pieces.length;
  // Items with no class are known only by what is around them.
  const markupOf = (piece: Piece) => String(after.classesOf(piece)) || piece.kind;
  const markups = new Set(successors.map(markupOf));
  const isOther = (group: Piece[]) =>
    !markups.has(markupOf(group[0])) ||
    (group.length > 1 && isNearlyAll(group, ({ text }) => unreadTexts.has(text))) ||
    (group.length > 1 && meanLength(group) > VALUES.lengthGap.single * meanLength(successors));
  return [...groups.values()].filter(isOther).flat();
}

/** Whether a list that was one run of items now goes on, behind a heading or the like, with none of the old ones. */
export function hasNewSection(task: Task, items: Piece[]): boolean {
  const successors = successorsAmong(task, items);
  const { size } = task.candidates.wanted;
  if (successors.length < size / 2 || runsOf([...task.candidates.wanted]).length > 1) return false;
  const [known, ...others] = runsOf(items).sort((one, other) => other.length - one.length);
  const isBeside = ([first]: Piece[]) => first.parent === known[0].parent;
  return known.length >= size && others.some(isBeside) && successors.every((piece) => known.includes(piece));
}

/** Siblings with no other text between them. */
function runsOf(items: Piece[]): Piece[][] {
  const runs: Piece[][] = [];
  for (const [at, item] of items.entries()) {
    const previous = item.parent?.children.findLast(({ rank, length }) => rank < item.rank && length > 0);
    if (at > 0 && previous === items[at - 1]) runs[runs.length - 1].push(item);
    else runs.push([item]);
  }
  return runs;
}

/** In a list that has grown, the new item for each old one that has kept most of its words. */
function successorsAmong({ before, after, candidates: { wanted } }: Task, items: Piece[]): Piece[] {
  if (items.length > MOST_COMPARED || items.length <= wanted.size) return [];
  const words = wordSets(after, items);
  return wordSets(before, [...wanted]).flatMap((old) => {
    const shares = words.map((now) => overlap(old, now));
    const most = Math.max(...shares);
    return most >= VALUES.sharedWords ? items[shares.indexOf(most)] : [];
  });
}
