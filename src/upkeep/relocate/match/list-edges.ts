// Scores judge one piece at a time. These rules look at a list as a whole: is it there twice, in parts, or mixed?
import { shareOf } from '../../../base/sample.ts';
import { withoutAdverts } from '../../../infer/lists/adverts.ts';
import { roleInList, strangerTest } from '../../../infer/lists/strangers.ts';
import { overlap } from '../../../infer/selectors/names.ts';
import type { IndexedPage } from '../features/indexed-page.ts';
import { ancestorsOf, isDivided, type Piece } from '../features/pieces.ts';
import { LEADS, Membership, SCORES, VALUES } from '../weights.ts';
import type { Scores } from './candidates.ts';
import { type Memberships, piecesAtLeast } from './membership.ts';
import type { Task } from './task.ts';

/** Items are compared word by word in lists up to this long. */
const MOST_COMPARED = 200;

const outerOf = ({ elements }: Piece) => elements[0];
const wordSets = ({ outline }: IndexedPage, pieces: Piece[]) =>
  pieces.map(({ elements }) => new Set(outline.words(elements[0])));
const isNearlyAll = <Item>(items: Item[], test: (item: Item) => boolean) => shareOf(items, test) >= VALUES.nearlyAll;

/** Takes out what is no item. Gives the strangers among those that score as items do, and so may be items after all. */
export function trimList(task: Task, memberships: Memberships): Piece[] {
  const { candidates } = task;
  addSurvivors(task, memberships);
  const [, , strangers] = [copiesIn, newAdvertsIn, strangersIn, copiesIn].map((surplusIn) => {
    const items = piecesAtLeast(memberships, Membership.Possible);
    const surplus = items.length ? surplusIn(task, items, [...memberships.keys()]) : [];
    return surplus.filter(
      (piece) => (surplusIn === copiesIn || !candidates.isHeir(piece)) && memberships.delete(piece),
    );
  });
  const isLikeItem = ({ own, rival }: Scores) => own >= SCORES.suggestive && own > 2 * rival;
  return strangers.filter((piece) => isLikeItem(candidates.scoresOf(piece)));
}

/** Items that are worded anew score far less than those that are not, but they stand as those do. */
function addSurvivors(task: Task, memberships: Memberships): void {
  const pathOf = (piece: Piece) => task.after.outline.paths[outerOf(piece)];
  const members = piecesAtLeast(memberships, Membership.Member);
  const [paths, boxes] = [new Set(members.map(pathOf)), new Set(members.flatMap(ancestorsOf))];
  const alike = task.after.described.filter(
    (piece) => paths.has(pathOf(piece)) && !boxes.has(piece) && task.isEligible(piece),
  );
  const isOther = (piece: Piece) => {
    const { own, rival, isTaken } = task.candidates.scoresOf(piece);
    const isOfNewKind = !members.some(({ kind }) => kind === piece.kind);
    return isTaken || (isOfNewKind && rival >= SCORES.suggestive && rival > LEADS.better * own);
  };
  const survivors = new Set(survivorsAmong(task, alike).filter((piece) => !isOther(piece)));
  for (const piece of memberships.keys())
    if (ancestorsOf(piece).some((one) => survivors.has(one))) memberships.delete(piece);
  const kinds = new Set([...survivors].map(({ kind }) => kind));
  for (const piece of alike.filter(({ kind }) => kinds.has(kind))) {
    if (survivors.has(piece)) memberships.set(piece, Membership.Member);
    else if (!memberships.has(piece) && task.candidates.isUnclaimed(piece)) memberships.set(piece, Membership.Likely);
  }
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

/** The new items that have kept most words of an old one. None unless nearly all the old ones are among them. */
function survivorsAmong({ before, after, candidates: { wanted } }: Task, items: Piece[]): Piece[] {
  if (Math.max(items.length, wanted.size) > MOST_COMPARED || wanted.size < VALUES.shortestColumn) return [];
  const words = wordSets(after, items);
  const found = wordSets(before, [...wanted]).map((old) => {
    const shares = words.map((now) => overlap(old, now));
    const most = Math.max(...shares, VALUES.sharedWordsOfItem);
    return items.filter((_, at) => shares[at] === most);
  });
  const survivors = [...new Set(found.flat())];
  const isMost =
    Math.min(survivors.length, found.filter(({ length }) => length > 0).length) >= VALUES.mostOfList * wanted.size;
  return isMost ? survivors : [];
}

/** Records that are marked as adverts, where the old list had none. */
function newAdvertsIn({ before, after, candidates }: Task, items: Piece[]): Piece[] {
  const advertsIn = (page: IndexedPage, pieces: Piece[]) => {
    const organic = new Set(withoutAdverts(page.outline, pieces.map(outerOf)));
    return pieces.filter((piece) => isDivided(piece) && !organic.has(outerOf(piece)));
  };
  const adverts = advertsIn(after, items).filter((piece) => !candidates.hasOldText(piece));
  return adverts.length > 0 && advertsIn(before, [...candidates.wanted]).length === 0 ? adverts : [];
}

/** Subheadings, buttons and adverts among the items, and lists beside them. The old items that are left tell them apart. */
function strangersIn(task: Task, items: Piece[], all: Piece[]): Piece[] {
  const { before, after, candidates } = task;
  const { wanted, models } = candidates;
  const survivors = new Set(survivorsAmong(task, items));
  const oldRoles = new Set([...wanted].map((piece) => roleInList(before.outline, outerOf(piece))));
  const unknown = all.filter((piece) => !survivors.has(piece) && !task.candidates.hasOldText(piece));
  const fillers = unknown.filter((piece) => !oldRoles.add('item').has(roleInList(after.outline, outerOf(piece))));
  if (survivors.size === 0 || unknown.length === 0) return fillers;
  const isStranger = strangerTest(after.outline, [...survivors].map(outerOf), items.map(outerOf));
  const holder = after.outline.around([...survivors].map(outerOf));
  const unreadTexts = new Set(before.pieces.flatMap((piece) => (wanted.has(piece) ? [] : piece.text)));
  const wasUnread = (piece: Piece) => unreadTexts.has(piece.text) && !after.outline.contains(holder, outerOf(piece));
  // An item of one line may score as high as a subheading does, but one with parts is not mistaken so.
  const isItem = ({ own, rival }: Scores) =>
    models.some(isDivided) && own >= SCORES.suggestive && own > LEADS.unrivalled * rival;
  const [first] = survivors;
  const areSiblings = [wanted, survivors].every(
    (pieces) => new Set([...pieces].map(({ parent }) => parent)).size === 1,
  );
  const isApart = ({ kind, parent }: Piece) => areSiblings && kind !== first.kind && parent !== first.parent;
  const strangers = unknown.filter((piece) => isStranger(outerOf(piece)) || wasUnread(piece) || isApart(piece));
  return [...fillers, ...strangers.filter((piece) => !isItem(candidates.scoresOf(piece)))];
}
