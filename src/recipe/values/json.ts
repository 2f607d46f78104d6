import { readBrokenJson } from '../../extractors/json-repair.ts';
import { Unreadable, type ValueType } from '../extension.ts';

/** Exporters, like most readers of JSON, recurse into a value. */
const DEEPEST = 500;

export const json: ValueType = {
  name: 'json',
  read: (raw) => (typeof raw === 'string' ? readJson(raw) : raw),
  isSettled: () => true,
};

/** JSON, mended where there is one way to do so. */
export function readJson(text: string): unknown {
  const values = valuesIn(text);
  if (values.length !== 1) throw new Unreadable('is not JSON');
  if (isTooDeep(values[0])) throw new Unreadable(`is nested more than ${DEEPEST} levels deep`);
  return values[0];
}

function valuesIn(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    try {
      return readBrokenJson(text);
    } catch {
      return [];
    }
  }
}

export function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > DEEPEST) return true;
    level = level.flatMap((item) => (typeof item === 'object' && item !== null ? Object.values(item) : []));
  }
  return false;
}
