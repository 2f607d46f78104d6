import { DEEPEST_JSON, isTooDeep } from '../../base/json.ts';
import { jsonValuesIn } from '../../extractors/json-repair.ts';
import { Unreadable, type ValueType } from '../extension.ts';

export const json: ValueType = {
  name: 'json',
  read: (raw) => (typeof raw === 'string' ? readJson(raw) : raw),
  isSettled: () => true,
};

/** JSON, mended where there is one way to do so. */
export function readJson(text: string): unknown {
  let values: unknown[];
  try {
    values = jsonValuesIn(text);
  } catch {
    values = [];
  }
  if (values.length !== 1) throw new Unreadable('is not JSON');
  if (isTooDeep(values[0])) throw new Unreadable(`is nested more than ${DEEPEST_JSON} levels deep`);
  return values[0];
}
