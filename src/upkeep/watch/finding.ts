import { quoted } from '../../recipe/problems.ts';
import { filledScopes, type Part } from '../parts.ts';

/** How a part of a recipe has broken. */
export interface Finding {
  kind: 'count' | 'fill' | 'type' | 'moved';
  message: string;
}

/** A field that this share of the records had is expected to stay. */
const USUAL_FILL = 0.5;

/** A finding if a field that most records had has lost over this share of its values. */
export function lossOfFill(old: Part, now: Part, share: number): Finding | undefined {
  const [was, is] = [filledScopes(old).size, filledScopes(now).size];
  const [rateWas, rateIs] = [was / old.scopes.length, is / now.scopes.length];
  if (rateWas < USUAL_FILL || rateIs >= rateWas * (1 - share)) return undefined;
  if (old.parent === undefined) return { kind: 'fill', message: `empty, where it was ${quoted(old.readings[0].raw)}` };
  const message = `filled in ${is} of ${now.scopes.length} records, where it was in ${was} of ${old.scopes.length}`;
  return { kind: 'fill', message };
}
