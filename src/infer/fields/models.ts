// A few of a list's records stand for them all, and show which of their parts are usual.
import { sample, shareOf } from '../../base/sample.ts';
import { NONE } from '../../tree/layout.ts';
import { SAMPLED_RECORDS } from '../lists/record-content.ts';
import { runsOf } from '../lists/sibling-records.ts';
import { type Outline, squeeze } from '../selectors/outline.ts';
import { bodiesOf } from './bodies.ts';
import { kindOfPart, type Model, partsOf, withBody, withWholePassages } from './parts.ts';

/** Those with the most usual parts first. */
export function modelsOf(outline: Outline, records: number[]): Model[] {
  const some = sample(runsOf(outline, records), SAMPLED_RECORDS);
  const allParts = withWholePassages(
    outline,
    some.map((run) => partsOf(outline, run)),
  );
  const bodies = bodiesOf(outline, some);
  const models = some.map(([record], at) => {
    const body = bodies[at] ?? NONE;
    return { record, body, parts: withBody(outline, allParts[at], body) };
  });
  const kinds = models.map(({ parts }) => new Set(parts.map((part) => kindOfPart(outline, part))));
  const usualness = kinds.map((own) =>
    [...own].reduce((sum, kind) => sum + kinds.filter((one) => one.has(kind)).length - models.length / 3, 0),
  );
  return models.toSorted((one, other) => usualness[models.indexOf(other)] - usualness[models.indexOf(one)]);
}

export function isUsualPart(outline: Outline, part: number, models: readonly Model[]): boolean {
  const kind = kindOfPart(outline, part);
  return shareOf(models, ({ parts }) => parts.some((id) => kindOfPart(outline, id) === kind)) >= 0.5;
}

export function isUsualLabel(outline: Outline, label: string, models: readonly Model[]): boolean {
  const letters = squeeze(label);
  const hasIt = ({ record }: Model) => outline.lettersOf(record).includes(letters);
  return models.filter(hasIt).length > 1;
}
