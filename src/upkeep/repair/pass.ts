// One pass over a recipe, outer parts first, that repairs each broken part on all pages.
import { isDeepStrictEqual } from 'node:util';
import { shareOf } from '../../base/sample.ts';
import type { Document } from '../../dom/document.ts';
import { outlineOf } from '../../infer/selectors/outline.ts';
import { compile, type Recipe } from '../../recipe/index.ts';
import { NONE } from '../../tree/layout.ts';
import { keysOfKind, recipeOfKind } from '../page-kinds.ts';
import { counterpart, filledScopes, type Part, partsAfterEdit, partsOn, type ReadOptions } from '../parts.ts';
import { type Doubt, type Relocation, relocate } from '../relocate/index.ts';
import type { PagePair } from '../relocate/match/page-pair.ts';
import { relocateByValue, relocateRecords, withShownNodes } from '../relocate/select/by-value.ts';
import { withoutLabel } from '../relocate/select/without-label.ts';
import { SCORES } from '../relocate/weights.ts';
import { type Break, breakOf } from '../watch/breaks.ts';
import { findMispairedValues, findWrongFirstMatch } from '../watch/wrong-matches.ts';
import { withRuleFirst } from './edit.ts';
import { type SparseRecord, sparseRecordsAmong } from './sparse-records.ts';

export interface FieldRepair {
  /** `each`, or a field such as `price` or `offers.seller`. */
  field: string;
  /** How it broke. */
  problem: string;
  /** The proposal, or `null` where there is none. */
  selector: string | null;
  /** A pattern that goes with the selector, where the value has become part of a longer text. */
  regex: string | null;
  /** Why there is no proposal. */
  doubt: string | null;
  /** How alike the old and the new element are, from 0 to 1. */
  score: number | null;
  /** The score's lead over the runner-up. */
  lead: number | null;
  /** The values on the old page; for records, their text. */
  before: unknown[];
  /** The values on the new page, with the proposal. */
  after: unknown[];
}

export interface Repair {
  /** One for each broken field. */
  fields: FieldRepair[];
  /** The recipe with each proposal before the selector that it replaces. Its comments are kept. */
  text: string;
  recipe: Recipe;
}

/** The recipe so far, and the pages of one kind. */
export interface Start extends Omit<Repair, 'fields'> {
  kind: number;
  pairs: PagePair[];
  options: ReadOptions;
}

/** One part on one pair of pages. */
interface Case {
  pair: PagePair;
  old: Part;
  now: Part;
  broken: Break | undefined;
}

type Located = Relocation & { pair: PagePair };

/** So many pages are searched for each field. The rest only check the proposal. */
const MOST_SEARCHED = 3;

export class RepairPass {
  readonly result: Repair;
  private readonly start: Start;
  private readonly refused: number[][];
  /** For each pair, the parts as read on its old page, and as the recipe so far reads them on its new one. */
  private readonly olds: Part[][];
  private current: Part[][];
  /** The parts that stay broken, and those within them. */
  private readonly lost = new Set<Part | undefined>();
  hasRepairedRecords = false;

  /** `refused` has, for each pair, the nodes that are no records. */
  constructor(start: Start, refused: number[][] = []) {
    this.start = start;
    this.refused = refused;
    this.result = { fields: [], text: start.text, recipe: start.recipe };
    const read = (page: Document) => partsOn(recipeOfKind(start.recipe, start.kind), page, start.options);
    this.olds = start.pairs.map(({ before }) => read(before));
    this.current = start.pairs.map(({ after }) => read(after));
    for (const part of this.olds[0]) {
      if (this.lost.has(part.parent)) this.lost.add(part);
      else this.repairPart(part);
    }
  }

  get hasLostAllFields(): boolean {
    const fields = this.recordFields.filter(({ readings }) => readings.length > 0);
    return fields.length > 0 && fields.every((part) => this.lost.has(part));
  }

  /** Whether two fields that every old record had are now each in records of their own. */
  get hasSplitRecords(): boolean {
    const usual = this.recordFields.filter(
      (part) => !this.lost.has(part) && part.readings.length === part.scopes.length,
    );
    const filled = usual.map((part) => filledScopes(counterpart(part, this.current[0])));
    return filled.some((one) =>
      filled.some((other) => other.size > 0 && one.size > 0 && ![...one].some((scope) => other.has(scope))),
    );
  }

  /** For each pair, the records that lack most of their fields. */
  get sparseRecords(): SparseRecord[][] {
    const fields = this.recordFields.filter((part) => !this.lost.has(part));
    return this.current.map((parts, index) =>
      sparseRecordsAmong(
        outlineOf(this.start.pairs[index].after.tree),
        fields.map((part) => [counterpart(part, this.olds[index]), counterpart(part, parts)]),
      ),
    );
  }

  private get each(): Part | undefined {
    return this.olds[0].find(({ keys }) => keys.length === 1);
  }

  private get recordFields(): Part[] {
    return this.olds[0].filter(({ parent }) => parent !== undefined && parent === this.each);
  }

  private casesOf(part: Part, parts: Part[][]): Case[] {
    return this.start.pairs.map((pair, index) => {
      const [old, now] = [counterpart(part, this.olds[index]), counterpart(part, parts[index])];
      return { pair, old, now, broken: breakOf(pair, old, now) };
    });
  }

  private repairPart(part: Part): void {
    const cases = this.casesOf(part, this.current);
    const broken = cases.filter((one) => one.broken);
    const [first] = broken;
    if (first === undefined) return;
    const found = this.bestOf(part, broken);
    const entry = reportOf(first.broken as Break, found, valuesOf(first.old, first.pair.before));
    if ('selector' in found) Object.assign(entry, this.adopt(part, found, cases));
    this.result.fields.push(entry);
    if (entry.doubt !== null) this.lost.add(part);
    else if (part === this.each) this.hasRepairedRecords = true;
  }

  /** The best proposal from the first few pages. */
  private bestOf(part: Part, broken: Case[]): Located | Doubt {
    const found = broken.slice(0, MOST_SEARCHED).map(({ pair, old, now }) => {
      const others = broken
        .filter((one) => one.pair !== pair)
        .flatMap(({ pair: { after }, now: { scopes } }) =>
          scopes.filter((id) => id !== NONE).map((id) => ({ outline: outlineOf(after.tree), id })),
        );
      const refused = part === this.each ? this.refused[this.start.pairs.indexOf(pair)] : undefined;
      const shown = withShownNodes(pair, old);
      const byLikeness = relocate(pair, shown, now, { others, refused });
      const hasOldCount = 'selector' in byLikeness && byLikeness.nodes.length === old.readings.length;
      const isFaint = !byLikeness.nodes || (!hasOldCount && (byLikeness.score ?? 0) < SCORES.suggestive);
      const fields = this.olds[this.start.pairs.indexOf(pair)].filter(({ parent }) => parent === old);
      const records = part === this.each && isFaint && relocateRecords(pair, fields, others);
      if (records) return { ...records, pair };
      if ('selector' in byLikeness) return { ...withoutLabel(byLikeness, pair, old, now), pair };
      // Where a list was found and only its edges are in doubt, its values would lead to the same list.
      const byValue = byLikeness.nodes && old.all ? undefined : relocateByValue(pair, shown, now);
      return byValue && byValue.score > (byLikeness.score ?? 0) ? { ...byValue, pair } : byLikeness;
    });
    const sure = found.filter((one) => 'selector' in one);
    return sure.sort((one, other) => other.score - one.score)[0] ?? found[0];
  }

  /** Takes a proposal if the recipe then works on all pages, and otherwise tells why not. */
  private adopt(part: Part, found: Located, cases: Case[]): Partial<FieldRepair> {
    const { selector, regex = null } = found;
    const text = withRuleFirst(this.result.text, [...keysOfKind(this.start.kind), ...part.keys], found);
    if (text === undefined) return { doubt: `it has no selector of its own to replace; try ${selector}` };
    const recipe = compile(text, { plugins: this.start.recipe.plugins });
    const parts = this.start.pairs.map((pair, index) =>
      partsAfterEdit(recipeOfKind(recipe, this.start.kind), pair.after, this.start.options, this.current[index], part),
    );
    const after = this.casesOf(part, parts);
    const first = cases.findIndex(({ broken }) => broken);
    const readBy = ({ now }: Case) => now.readings.map(({ node, raw }) => [node, raw]);
    if (isDeepStrictEqual(readBy(cases[first]), readBy(after[first])))
      return { doubt: 'the likeliest selector reads the same as the one that broke' };
    const nodes = new Set(found.nodes);
    const isAsFound = ({ pair, old, now, broken }: Case) =>
      broken?.kind === 'moved' &&
      pair === found.pair &&
      now.readings.every(({ node }) => nodes.has(node)) &&
      !(findWrongFirstMatch(pair, old, now) ?? findMispairedValues(pair, old, now));
    // On a further page the value may simply be absent.
    const mayBeAbsent = ({ broken }: Case, at: number) => cases[at].broken && at !== first && broken?.kind === 'fill';
    const failure = after.find((one, at) => one.broken && !isAsFound(one) && !mayBeAbsent(one, at))?.broken;
    if (failure) return { doubt: `the likeliest selector, ${selector}, does not repair it: ${failure.message}` };
    const owner = regex === null ? this.ownerOf(after[first], first) : undefined;
    if (owner) return { doubt: `the likeliest selector, ${selector}, reads what belongs to ${owner.name}` };
    Object.assign(this.result, { text, recipe });
    this.current = parts;
    return { selector, regex, after: valuesOf(after[first].now, after[first].pair.after) };
  }

  /** A sound field that gives all the values that a repaired one does, though they are new to that one. */
  private ownerOf({ pair, old, now }: Case, index: number): Part | undefined {
    const oldValues = new Set(old.readings.map(({ raw }) => raw));
    if (shareOf(now.readings, ({ raw }) => !oldValues.has(raw)) <= 0.5) return undefined;
    const shared = (one: Part, other: Part) => {
      const values = new Map(other.readings.map(({ node, raw }) => [node, raw]));
      return one.readings.filter(({ node, raw }) => node !== NONE && values.get(node) === raw).length;
    };
    return this.olds[index].find((other) => {
      const current = counterpart(other, this.current[index]);
      if (other === old || other.parent !== old.parent) return false;
      return shared(now, current) === now.readings.length && shared(old, other) === 0 && !breakOf(pair, other, current);
    });
  }
}

function valuesOf({ readings, holdsRecords }: Part, { tree }: Document): unknown[] {
  return readings.map(({ node, value }) => (holdsRecords && node !== NONE ? outlineOf(tree).text(node) : value));
}

/** A report with no proposal yet. */
export function reportOf({ field, message: problem }: Break, found: Partial<Doubt>, before: unknown[]): FieldRepair {
  const { doubt = null, score = null, lead = null } = found;
  return { field, problem, selector: null, regex: null, doubt, score, lead, before, after: [] };
}
