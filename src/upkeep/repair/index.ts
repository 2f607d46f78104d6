import { UsageError } from '../../base/errors.ts';
import type { Document } from '../../dom/document.ts';
import { compile, type Recipe } from '../../recipe/index.ts';
import { NONE } from '../../tree/layout.ts';
import { outlineOf } from '../outline.ts';
import { counterpart, type Part, partsOn, type ReadOptions } from '../parts.ts';
import { type Break, breakOf } from '../watch/breaks.ts';
import { withSelectorFirst } from './edit.ts';
import { type Doubt, PagePair, type Relocation, relocate } from './relocate.ts';

/** A page on which the recipe worked, and one of the same kind as it is now. */
export interface PageVersions {
  before: Document;
  after: Document;
}

export interface FieldRepair {
  /** `each`, or a field such as `price` or `offers.seller`. */
  field: string;
  /** How it broke. */
  problem: string;
  /** The proposal, or `null` where there is none. */
  selector: string | null;
  /** Why there is none. */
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

/** So many pages are searched for each field, and must agree. The rest only check the proposal. */
const MOST_SEARCHED = 3;

/** Proposes a selector for each field that broke between the versions. Nothing is written. */
export function repair(
  recipe: Recipe,
  pages: PageVersions | readonly PageVersions[],
  options: ReadOptions = {},
): Repair {
  if (recipe.syntax !== 'native') throw new UsageError('only recipes in YAML or JSON can be repaired');
  const pairs = [pages].flat().map(({ before, after }) => new PagePair(before, after));
  const text = typeof recipe.source === 'string' ? recipe.source : JSON.stringify(recipe.source, null, 2);
  const result: Repair = { fields: [], text, recipe };
  const olds = pairs.map((pair) => partsOn(recipe, pair.before, options));
  const read = (by: Recipe) => pairs.map((pair) => partsOn(by, pair.after, options));
  let current = read(recipe);
  const lost = new Set<Part | undefined>();

  for (const part of olds[0] ?? []) {
    const casesIn = (parts: Part[][]): Case[] =>
      pairs.map((pair, index) => {
        const [old, now] = [counterpart(part, olds[index]), counterpart(part, parts[index])];
        return { pair, old, now, broken: breakOf(pair, old, now) };
      });
    const cases = lost.has(part.parent) ? [] : casesIn(current);
    const broken = cases.filter((one) => one.broken);
    if (lost.has(part.parent)) lost.add(part);
    if (broken.length === 0) continue;
    const [{ pair, old }] = broken;
    const found = agreed(broken, cases);
    const entry: FieldRepair = {
      ...{ field: part.name, problem: (broken[0].broken as Break).message, selector: null, doubt: null },
      ...{ score: found.score ?? null, lead: found.lead ?? null, before: valuesOf(old, pair.before), after: [] },
    };
    result.fields.push(entry);
    entry.doubt = 'doubt' in found ? found.doubt : attempt(found);
    if (entry.doubt !== null) lost.add(part);

    /** Takes the proposal if the recipe then works, and otherwise tells why not. */
    function attempt({ selector }: Relocation): string | null {
      const edited = withSelectorFirst(result.text, part.keys, selector);
      if (edited === undefined) return `it has no selector of its own to replace; try ${selector}`;
      const mended = compile(edited, { plugins: recipe.plugins });
      const parts = read(mended);
      const after = casesIn(parts);
      const failing = after.filter(
        (one, index) =>
          one.broken && (cases[index].broken === undefined || one.pair === pair || one.broken.kind !== 'fill'),
      );
      if (failing.length > 0) return `the likeliest selector does not mend it: ${failing[0].broken?.message}`;
      Object.assign(result, { text: edited, recipe: mended });
      Object.assign(entry, { selector, after: valuesOf(after[pairs.indexOf(pair)].now, pair.after) });
      current = parts;
      return null;
    }
  }
  // Records in which no field can be found are not the old records.
  const [each] = result.fields;
  const fields = (olds[0] ?? []).filter(({ parent, readings }) => parent?.keys.length === 1 && readings.length > 0);
  if (each?.selector && fields.length > 0 && fields.every((part) => lost.has(part))) {
    return {
      text,
      recipe,
      fields: [{ ...each, selector: null, doubt: 'the likeliest records have none of the fields', after: [] }],
    };
  }
  return result;
}

/** One part on one pair of pages. */
interface Case {
  pair: PagePair;
  old: Part;
  now: Part;
  broken: Break | undefined;
}

/** The best proposal from the first few pages. `attempt` checks it against the others. */
function agreed(broken: Case[], cases: Case[]): Relocation | Doubt {
  const found = broken.slice(0, MOST_SEARCHED).map(({ pair, old, now }) => {
    const further = cases.filter((one) => one.broken && one.pair !== pair);
    const others = further.flatMap((one) =>
      one.now.scopes.filter((id) => id !== NONE).map((id) => ({ outline: outlineOf(one.pair.after.tree), id })),
    );
    return relocate(pair, old, now, others);
  });
  const sure = found.filter((one) => 'selector' in one);
  return sure.sort((one, other) => other.score - one.score)[0] ?? found[0];
}

function valuesOf({ readings, holdsRecords }: Part, { tree }: Document): unknown[] {
  return readings.map(({ node, value }) => (holdsRecords && node !== NONE ? outlineOf(tree).text(node) : value));
}
