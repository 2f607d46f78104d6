// Short ways to write a price, which are read as one only where a price is looked for.

/** Few texts pass this, and it is much quicker than the others. */
const MAY_BE_SHORT = /\dp|¢|\D\.\d|[.,]\d{3}/;
const SUBUNITS = /(?<![\p{L}\p{Sc}\d.,]|\d )(\d\d?)(?:\.(\d))?(p| ?¢)(?![\p{L}\d])/gu;
const WITHOUT_ZERO = /(?<=(?<!\d ?)\p{Sc} ?)\.(?=\d\d(?!\d))/gu;
const DINAR_CODES: Record<string, string> = { BD: 'BHD', DT: 'TND', JD: 'JOD', KD: 'KWD', RO: 'OMR' };
const SHORT_DINAR = String.raw`(?<!\p{L})(?:${Object.keys(DINAR_CODES).join('|')})(?!\p{L})`;
/** Only three decimals tell these from the name of a model, such as "DT 990". */
const DINARS = new RegExp(String.raw`${SHORT_DINAR}(?= ?[\d,]{1,9}[.,]\d{3})|(?<=\d[.,]\d{3} ?)${SHORT_DINAR}`, 'gu');

/** Writes `85p`, `99¢`, `$.99` and `KD 1.250` in full. "60p" is also a rate of frames, so `mayBePence` is asked. */
export function withPricesInFull(plain: string, mayBePence: () => boolean): string {
  if (!MAY_BE_SHORT.test(plain)) return plain;
  return plain
    .replace(SUBUNITS, (written, whole: string, tenths = '', unit: string) =>
      unit === 'p' && !mayBePence() ? written : `${unit === 'p' ? '£' : '$'}0.${whole.padStart(2, '0')}${tenths}`,
    )
    .replace(WITHOUT_ZERO, '0.')
    .replace(DINARS, (name) => DINAR_CODES[name]);
}
