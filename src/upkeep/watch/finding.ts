import { counted } from '../../base/counted.ts';
import { quoted } from '../../recipe/problems.ts';
import { filledScopes, type Part } from '../parts.ts';

/** How a part of a recipe has broken. */
export interface Finding {
  kind: 'count' | 'fill' | 'type' | 'moved';
  message: string;
}

/** A field that this share of the records had is expected to stay. */
const USUAL_FILL = 0.5;

/** The finding that a list has only `is` left of its `was` items. */
export function shrinkage(was: number, is: number, item: 'record' | 'value'): Finding {
  return { kind: 'count', message: `${counted(is, item)}, where there ${was === 1 ? 'was' : 'were'} ${was}` };
}

/** A finding if a field that most records had has lost over this share of its values. */
export function lossOfFill(old: Part, now: Part, share: number): Finding | undefined {
  const [was, is] = [filledScopes(old).size, filledScopes(now).size];
  const [rateWas, rateIs] = [was / old.scopes.length, is / now.scopes.length];
  if (rateWas < USUAL_FILL || rateIs >= rateWas * (1 - share)) return undefined;
  if (old.parent === undefined) return { kind: 'fill', message: `empty, where it was ${quoted(old.readings[0].raw)}` };
  const message = `filled in ${is} of ${counted(now.scopes.length, 'record')}, where it was in ${was} of ${old.scopes.length}`;
  return { kind: 'fill', message };
}
