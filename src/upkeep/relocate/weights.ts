// Every weight and threshold that decides what is proposed. `npm run bench -- --only repair,upkeep` measures it.

/** What it counts that an old and a new piece share a feature. Where a feature has several values, they share it. */
export const FEATURE_WEIGHTS = {
  // Content
  ...{ text: 5, word: 5, label: 1.5, shape: 2, length: 1.5 },
  // Markup. `key` is the label or column header that names a value.
  ...{ tag: 2.5, class: 3, classCount: 0.5, role: 4, key: 5, name: 2.5, meaning: 5, attribute: 1.2, value: 2.5 },
  // Children
  ...{ childCount: 1, childTag: 1.2, childName: 1.2, childShape: 1 },
  // Siblings
  ...{ siblingLabel: 2, siblingShape: 1, siblingCount: 1, rank: 1 },
  ...{ labelBefore: 2.5, labelAfter: 1, tagBefore: 0.7, tagAfter: 0.5 },
  // Ancestors
  ...{ outerTag: 1, outerClass: 1.5, outerName: 1.5, outerRank: 0.7, outerLength: 0.7, outerLabelBefore: 1 },
  // Place on the page
  ...{ rankPath: 1.5, tagPath: 1.5, sizePath: 1.5, repeats: 1, height: 1, heading: 1.5, belowTitle: 1.5 },
  // Texts that both pages have exactly once
  ...{ anchorWithin: 2, anchorAround: 3 },
};
export type Feature = keyof typeof FEATURE_WEIGHTS;

export const FEATURE_GROUPS = {
  /** These change with the data. */
  data: new Set<Feature>(['text', 'word', 'label', 'value', 'anchorWithin']),
  /** These say what a piece is, and not how it looks or where it stands. */
  naming: new Set<Feature>(['meaning', 'key', 'role', 'label']),
  /** A class, an id or an address that each page has just once is boosted: neighbours nearly share the place. */
  identifying: new Set<Feature>(['class', 'role', 'value']),
};
export const UNIQUE_BOOST = 3;

/** The share of a weight, or of a score, that is left in each case. */
export const DISCOUNTS = {
  /** A feature that only one of the pages has anywhere. */
  oneSided: 0.12,
  /** Different data, which speaks against two pieces less than the same data speaks for them. */
  differentData: 0.3,
  /** One piece is struck out or a row of headers, and the other is not. */
  otherUse: 0.4,
  emptyAndFilled: 0.6,
  textAndContainer: 0.75,
  otherLength: { least: 0.6, freeDoublings: 0.8, perDoubling: 0.15 },
  /** The score of a rival that had the wanted text, so that equal copies do not cancel out. */
  rivalCopy: 0.75,
  /** The score of a rival that has a better match elsewhere. */
  rivalMatchedElsewhere: 0.7,
};

/** Scores run from 0 to 1. */
export const SCORES = {
  /** Little but names has changed. */
  unchanged: 0.8,
  /** Two pieces are the same one, whatever else speaks. */
  recognised: 0.55,
  /** A single value may then be of any sort. */
  unmistakable: 0.5,
  suggestive: 0.4,
  /** On a page that is built anew, some element reaches less than this by chance. */
  beyondChance: 0.36,
  faint: 0.1,
  /** It does not matter whose successor a runner-up is that lies so far behind. */
  safeLead: 0.25,
  /** The bar for the other items of a list starts here at most: a higher score comes of having kept the same text. */
  highestBar: 0.6,
};

/** The least score, and lead over the runner-up, for a proposal. */
export const REQUIRED = {
  otherValues: { score: 0.28, lead: 0.07 },
  sameValues: { score: 0.14, lead: 0.02 },
  /** Records, which their fields put to the test, and a price that stands beside a former one. */
  backedUp: { score: 0.2, lead: 0.07 },
};

/** How many times its rival's score a piece needs. */
export const LEADS = { slight: 1.11, plain: 1.15, better: 1.25, clear: 1.3, unrivalled: 3 };

/** The share of the best piece's score that another item of its list reaches. */
export const SHARES_OF_BEST = { withItsKind: 0.45, alone: 0.8, likeNothingElse: 0.3 };

/** What it is worth that a selector matches a piece. Between the two ends, a simple selector may decide. */
export enum Membership {
  Member = 1,
  Likely = 0.3,
  Possible = 0.05,
  Unlikely = -0.2,
  Outsider = -2,
}

/** In the units of a selector's own cost. */
export const COSTS = {
  /** A selector this cheap that fits exactly ends the search. */
  plain: 6,
  /** What a member is worth. */
  member: 50,
  missedItem: 10,
  untriedOnFurtherPages: 2,
  misreadsOldPage: 12,
};

export const VALUES = {
  /** A shorter value, such as "0" or "Yes", may be the same by chance. */
  shortestTelling: 5,
  /** From so many values on, what they have in common is no chance. */
  shortestColumn: 3,
  /** The share of their words that two versions of one value have in common. */
  sharedWords: 0.5,
  /** The same for an item whose list is known, and the share of a list's old items by which it is known. */
  sharedWordsOfItem: 0.35,
  mostOfList: 0.65,
  /** The share of a list that speaks for all of it. */
  nearlyAll: 0.75,
  /** Is added to each length, so that a unit or a label beside a short value does not count. */
  lengthSlack: 10,
  /** How many times longer than the longest old value the shortest new one may be, or the reverse. */
  lengthGap: { column: 2, single: 3 },
};
