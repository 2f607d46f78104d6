// Whether a page is the one that was asked for, going by what it says and by what a recipe has found on it.
import type { Document } from '../dom/document.ts';
import { type Barrier, barrierOn, isLoginUrl, speaksOfBarrier } from '../extractors/barrier.ts';
import { isEmpty } from '../recipe/empty-fields.ts';
import { type Fields, type RecordPlan, responseFields } from '../recipe/plan.ts';

export const BARRIERS = {
  login: 'the site answered with a login in place of the page',
  challenge: 'the site answered with a challenge for robots in place of the page',
};

export interface BarrierEvidence {
  records: readonly Fields[];
  /** What made the records. */
  plan?: RecordPlan;
  /** For a spider, whose code has no plan to tell which field holds the response's status. */
  status?: number;
  /** For each record that has some, the fields that only have their `default`. */
  defaults?: Record<number, string[]>;
  /** The page ought to have data, and has neither values nor links. */
  isMissingData?: boolean;
  /** Another page was asked for, and the site sent us here. */
  isRedirected?: boolean;
  /** The page is a file that the user has chosen. */
  isSaved?: boolean;
}

/** How many values make a record real. A barrier's menu gives a name and a link, so beside a form it takes more. */
const LEAST_VALUES = { besideHeading: 2, besideForm: 3 };
const RECORDS_LOOKED_AT = 20;

/** What stands in the place of the page, if anything does. */
export function barrierOf(document: Document, evidence: BarrierEvidence): Barrier['kind'] | undefined {
  if (document.pageType !== 'html') return undefined;
  const barrier = barrierOn(document, evidence.isMissingData);
  if (!barrier) return undefined;
  if (barrier.kind === 'login' && (evidence.isSaved || isLoginUrl(document.url ?? ''))) {
    if (evidence.isRedirected) return 'login';
    // A user may mean to read a login form.
    if (barrier.hasForm && !evidence.isMissingData) return undefined;
  }
  const least = barrier.hasForm ? LEAST_VALUES.besideForm : LEAST_VALUES.besideHeading;
  const ofResponse = responseFields(evidence.plan);
  const isReal = (record: Fields, index: number) => {
    const ofMarkup = Object.entries(record).filter(
      ([name, value]) => !ofResponse.includes(name) && value !== evidence.status,
    );
    return weightOf(ofMarkup, evidence.defaults?.[index], document) >= least;
  };
  return evidence.records.slice(0, RECORDS_LOOKED_AT).some(isReal) ? undefined : barrier.kind;
}

/** Counts the values that a barrier would not have given. No barrier has a price, so a number settles it. */
function weightOf(fields: [name: string, value: unknown][], defaults: string[] = [], { url }: Document): number {
  const values = fields.flatMap(([name, value]) =>
    isEmpty(value) || value === false || value === url || defaults.includes(name) ? [] : [value],
  );
  if (values.length * 2 <= fields.length) return 0;
  const own = values.filter((value) => !speaksOfBarrier(JSON.stringify(value)));
  return own.some((value) => typeof value === 'number' && value !== 0) ? Number.POSITIVE_INFINITY : own.length;
}
