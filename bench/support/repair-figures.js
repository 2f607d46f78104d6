import { rounded } from './timing.js';

const percent = (part, whole) => `${part} (${rounded((100 * part) / (whole || 1))}%)`;
export const countOf = (items, outcome) => items.filter((item) => item.outcome === outcome).length;

export function repairFigures(fields) {
  const broken = fields.filter(({ outcome, isGone }) => !isGone && /restored|left|wrong/.test(outcome)).length;
  return {
    'broken fields': broken,
    restored: percent(countOf(fields, 'restored'), broken),
    'removed fields': fields.filter(({ outcome, isGone }) => isGone || outcome === 'gone').length,
    wrong: percent(countOf(fields, 'wrong'), broken),
  };
}
