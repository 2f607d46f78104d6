// Records on their way through a recipe's `visit` steps.
// A plain link may reach a detail page, or a page between two steps, before its listing does. What comes of that page
// then lacks the listing's values. It is a stand-in, which `ResultReader` drops if the listing turns up after all.
import type { Fields } from '../recipe/plan.ts';
import type { Link, Visit } from './visitor.ts';

interface Route {
  /** The page on which the record began. */
  start: string;
  /** The kinds of page that have sent it on, each once, in order. */
  steps: number[];
}

/** An entry's `data`. Only a recipe with several steps needs the route. */
export interface Carried {
  record: Fields;
  route?: Route;
}

/** What a page's records are to those of other pages, and how to send one on. */
interface Leg extends Pick<Visit, 'standsInFor' | 'replacesStandIns'> {
  linkTo(url: string, record: Fields): Link;
}

/** `step` numbers the page's kind among the `stepCount` that have a `visit`. It is -1 for a kind that has none. */
export function legAt(url: string, carried: Carried | undefined, step: number, stepCount: number): Leg {
  const route = stepCount > 1 ? extended(carried?.route, url, step) : undefined;
  // A record that has been through every step can lack nothing.
  const partial = route && route.steps.length < stepCount ? route : undefined;
  const linkTo = (target: string, record: Fields) => ({
    url: target,
    data: { record, route } satisfies Carried,
    // A record that may be dropped must not make a duplicate of the one that replaces it.
    variant: (partial?.steps.join() ?? '') + JSON.stringify(record),
  });
  const standsInFor = partial?.start;
  if (step < 0 && stepCount > 0)
    return carried ? { linkTo, standsInFor, replacesStandIns: true } : { linkTo, standsInFor: url };
  const beganOnAnotherKind = route !== undefined && route.steps[0] !== step;
  return { linkTo, standsInFor, replacesStandIns: beganOnAnotherKind ? (standsInFor ?? true) : undefined };
}

function extended(route: Route | undefined, url: string, step: number): Route {
  const { start = url, steps = [] } = route ?? {};
  return { start, steps: step < 0 || steps.includes(step) ? steps : [...steps, step] };
}
