// Stage 4, verify: the reasons to decline a proposal.
import { lastAtOrBelow } from '../../../base/binary-search.ts';
import { sample, shareOf } from '../../../base/sample.ts';
import { isFiller, roleInList } from '../../../infer/lists/strangers.ts';
import { isPiecedTogether } from '../../../infer/selectors/cover.ts';
import { ROOT } from '../../../tree/layout.ts';
import { nodesRead } from '../../parts.ts';
import { ancestorsOf, holdsFormerPrice, type Piece } from '../features/pieces.ts';
import type { Task } from '../match/task.ts';
import type { Proposal } from '../select/selection.ts';
import { LEADS, REQUIRED, SCORES, VALUES } from '../weights.ts';
import { doubtAboutValues, haveSameValues } from './values.ts';

const EXCEPTION = /(?<=[\w\])]):not\((?::has\([^()]*\)|#[\w-]+)\)/g;

/** How far the best piece is ahead of the likeliest one that would give another value. */
export function leadOf({ after, candidates, old, targetsOf, isEligible }: Task, best: Piece, nodes: number[]): number {
  const { outline } = after;
  const chosen = new Set(after.piecesAt(nodes));
  const textAt = (id: number) => (outline.elementOf(id) === id ? after.pieceAt(id)?.text : outline.text(id));
  const texts = new Set(nodes.map(textAt));
  const needsText = old.all && nodes.every((node) => outline.length(node) > 0);
  const isOther = (piece: Piece) => {
    if (!isEligible(piece) || chosen.has(piece)) return false;
    const [node] = targetsOf(piece);
    if (texts.has(textAt(node)) || (needsText && outline.length(node) === 0)) return false;
    // The pieces within an item, and around it, share its words.
    const at = lastAtOrBelow(nodes, node);
    return !old.all || !((at >= 0 && outline.contains(nodes[at], node)) || outline.contains(node, nodes[at + 1]));
  };
  const { own } = candidates.scoresOf(best);
  const runnerUp = candidates.best(isOther, own - SCORES.safeLead);
  return own - (runnerUp ? candidates.scoresOf(runnerUp).own : 0);
}

export const TIED = 'two elements are about as likely';

/** Why the best piece may not be the old one's successor. */
export function doubtAboutMatch(task: Task, best: Piece, nodes: number[], lead: number): string | undefined {
  const { comparison, before, after, candidates, old, records } = task;
  const { own: score, rival } = candidates.scoresOf(best);
  const was = { outline: before.outline, nodes: task.oldNodes };
  const is = { outline: after.outline, nodes };
  const isSame = haveSameValues(was, is);
  const isBackedUp = old.holdsRecords
    ? old.all
    : /\p{Sc}/u.test(best.text) && ancestorsOf(best).slice(0, 2).some(holdsFormerPrice);
  const shares = (what: 'name' | 'identity') => candidates.models.some((one) => comparison.share(what, one, best));
  const isIdentified = isSame || (nodes.length === 1 && shares('identity'));
  const required = REQUIRED[isIdentified ? 'sameValues' : isBackedUp ? 'backedUp' : 'otherValues'];
  const isWeak = !isSame && score < SCORES.beyondChance;
  const mayBeChance = () => comparison.isRebuilt && !shares('name');
  if (score < required.score || (isWeak && !old.all && mayBeChance())) return 'nothing on the page is enough like it';
  if ((isWeak || (!isSame && nodes.length === 1)) && score < rival * LEADS.slight)
    return 'the likeliest element is as much like another old one';
  if (lead < required.lead) return TIED;
  if (isSame) return undefined;
  const [model] = candidates.wanted;
  const isAlike = ({ kind, classes }: Piece) => kind === model.kind && String(classes) === String(model.classes);
  const isUnique = !old.all && !records && before.pieces.filter(isAlike).length === 1;
  const isTwin = (piece: Piece) => task.isEligible(piece) && comparison.share('identity', model, piece);
  if (isUnique && !shares('identity') && best.parent?.children.some(isTwin)) return TIED;
  return old.holdsRecords ? undefined : doubtAboutValues(was, is, score >= SCORES.unmistakable);
}

/** Why a selector may read too much or too little. */
export function doubtAboutSelector(task: Task, found: Proposal, score: number): string | undefined {
  const { before, old } = task;
  const { wanted } = task.candidates;
  if (found.missed.length > 0) return 'no selector matches the whole list';
  if (found.outsiders.length > 0) return 'its matches are not all of one kind';
  if (isPiecedTogether(found.text, old.all)) return 'the likeliest selector is pieced together for this page alone';
  const hasLost = found.nodes.length / (task.records?.length ?? 1) < old.readings.length / old.scopes.length;
  if (hasLost && (old.all ? leavesOutItems(task, found) : leavesGaps(task, found)))
    return 'the likeliest selector finds fewer than before, and may leave out the rest';
  if (!old.all) return undefined;
  const gain = found.nodes.length - old.readings.length;
  const exceptions = found.text.split(':not(').length - 1;
  if ((gain !== 0 && exceptions > 0 && score < SCORES.beyondChance) || (gain > 0 && exceptions > 1))
    return 'the likeliest selector needs exceptions, and finds another number of items';
  if (splitsItems(task, found.nodes)) return 'its matches are only parts of the old items';
  const onOldPage = new Set(before.piecesAt(nodesRead(before.outline.tree, found.text, old.scopes, true)));
  const hasGap = onOldPage.size >= wanted.size / 2 && onOldPage.size < wanted.size;
  if (hasGap && [...onOldPage].every((piece) => wanted.has(piece)))
    return 'the likeliest selector misses items of the old page';
  return undefined;
}

/** Whether it passes over its own kind by content or by id, where nothing shows those to be strangers. */
function leavesOutItems({ after, candidates, records }: Task, { text, nodes }: Proposal): boolean {
  const { outline } = after;
  const all = nodesRead(outline.tree, text.replace(EXCEPTION, ''), records ?? [ROOT], true);
  const read = new Set(nodes);
  const mayBeItem = (id: number) =>
    !read.has(id) && outline.length(id) > 0 && roleInList(outline, id) === 'item' && !isFiller(outline, id);
  return after.piecesAt(sample(all.filter(mayBeItem), 20)).some((piece) => candidates.isUnclaimed(piece));
}

/** Whether a value that every record had is built in several ways now, so that the records without it may have one more. */
function leavesGaps({ old }: Task, { text }: Proposal): boolean {
  return old.readings.length === old.scopes.length && /, |:not\(/.test(text);
}

/** Whether many of the matches make up an old item only together with a neighbour, as an amount and a name do. */
function splitsItems({ after, candidates }: Task, nodes: number[]): boolean {
  const isPart = (piece: Piece) => {
    const [before = '', , next = ''] = [-1, 0, 1].map((step) => piece.parent?.children[piece.rank + step]?.text);
    const joined = [before + piece.text, piece.text + next, before + piece.text + next];
    return !candidates.hasOldText(piece) && joined.some((text) => candidates.hasOldText({ text }));
  };
  return shareOf(after.piecesAt(nodes), isPart) > 1 - VALUES.nearlyAll;
}
