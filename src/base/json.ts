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
  return typeof value === 'object' && value !== null && nestsBeyond(value, DEEPEST_JSON);
}

function nestsBeyond(outer: object, levels: number): boolean {
  if (levels === 0) return true;
  if (Array.isArray(outer)) {
    for (const inner of outer)
      if (typeof inner === 'object' && inner !== null && nestsBeyond(inner, levels - 1)) return true;
    return false;
  }
  for (const key in outer) {
    const inner = (outer as Record<string, unknown>)[key];
    if (typeof inner === 'object' && inner !== null && nestsBeyond(inner, levels - 1)) return true;
  }
  return false;
}
