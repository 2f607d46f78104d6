/** Exporters, like most readers of JSON, recurse into a value, so deeper ones are refused where they are read. */
export const DEEPEST_JSON = 512;

const MAY_BE_INEXACT = /[:,[]\s*-?\d{16}|^\s*-?\d{16}/;
/** A string ends at the first quote after an even number of backslashes. This form needs no stack for each escape. */
const STRING_OR_NUMBER = /"[\s\S]*?(?<!\\)(?:\\\\)*"|-?\d[\d.eE+-]*/g;

/** As `JSON.parse`, but an integer that a number would round, as it would many an id, is kept as a string. */
export function parseJson(text: string): unknown {
  const value = JSON.parse(text);
  if (!MAY_BE_INEXACT.test(text)) return value;
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isInexactInteger(token) ? `"${token}"` : token)));
}

export function isInexactInteger(written: string): boolean {
  return /^-?\d{16}\d*$/.test(written) && !Number.isSafeInteger(Number(written));
}

export function isTooDeep(value: unknown): boolean {
  let level = typeof value === 'object' && value !== null ? [value] : [];
  for (let depth = 0; depth < DEEPEST_JSON && level.length > 0; depth++) {
    const below: object[] = [];
    for (const outer of level) {
      for (const inner of Object.values(outer)) if (typeof inner === 'object' && inner !== null) below.push(inner);
    }
    level = below;
  }
  return level.length > 0;
}
