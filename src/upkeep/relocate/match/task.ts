import type { Scope } from '../../../infer/selectors/scopes.ts';
import { attributeKey, attributeName, findAttribute } from '../../../tree/attributes.ts';
import { Kind, NONE } from '../../../tree/layout.ts';
import type { Part } from '../../parts.ts';
import type { IndexedPage } from '../features/indexed-page.ts';
import { holdsFormerPrice, type Piece } from '../features/pieces.ts';
import { Candidates } from './candidates.ts';
import type { Comparison } from './comparison.ts';
import { targetsFor } from './targets.ts';

export interface Hints {
  /** The part's scopes on further new pages. */
  others?: readonly Scope[];
  /** Nodes of the new page that have proved not to belong. */
  refused?: readonly number[];
}

/** The search for one part of a recipe on a changed page. */
export interface Task extends Hints {
  comparison: Comparison;
  before: IndexedPage;
  after: IndexedPage;
  candidates: Candidates;
  /** The part as read on the old page, and the nodes that it read. */
  old: Part;
  oldNodes: number[];
  /** The records of the new page that the part is read in. */
  records: number[] | undefined;
  /** The nodes of a new piece that could stand for the old ones, likeliest first. */
  targetsOf(piece: Piece): readonly number[];
  isEligible(piece: Piece): boolean;
}

const HREF = attributeKey('href');

/** Nothing if the part read no element or attribute. */
export function taskFor(comparison: Comparison, old: Part, now: Part, hints: Hints): Task | undefined {
  const { before, after } = comparison;
  const oldNodes = old.readings.map(({ node }) => node).filter((node) => before.pieceAt(node));
  if (oldNodes.length === 0) return undefined;
  const records = now.parent && now.scopes;
  const targetsOf = targetsFor(comparison, old, oldNodes, records);
  const refused = new Set(after.piecesAt(hints.refused ?? []));
  const { tree } = before.outline;
  // A link may move from a title to an image or a whole card, which had none and so have no claim to it.
  const isLink = tree.kind(oldNodes[0]) === Kind.Attribute && attributeName(tree, oldNodes[0]) === 'href';
  const hadLink = ({ elements }: Piece) => elements.some((id) => findAttribute(tree, id, HREF) !== NONE);
  const candidates = new Candidates(comparison, old, isLink ? hadLink : undefined);
  // The price to pay is neither the former price nor what holds both.
  const avoidsFormer = !old.all && !old.holdsRecords && ![...candidates.wanted].some(holdsFormerPrice);
  const avoidsHeaders = ![...candidates.wanted].some(({ use }) => use === 'headers');
  const isAvoided = (piece: Piece) =>
    (avoidsFormer && holdsFormerPrice(piece)) || (avoidsHeaders && piece.use === 'headers');
  const isEligible = (piece: Piece) => !refused.has(piece) && targetsOf(piece).length > 0 && !isAvoided(piece);
  return { ...hints, comparison, before, after, candidates, old, oldNodes, records, targetsOf, isEligible };
}
