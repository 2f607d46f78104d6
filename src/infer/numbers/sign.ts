import { CURRENCY } from './currency.ts';

/** A minus that belongs to the number: not the hyphen of "A-5", nor the dash of "Rake - 5". */
const MINUS = new RegExp(
  String.raw`(?:^ ?[-–] ?|(?<![\p{L}\d])[-–]|(?<=\p{Sc}|\b[A-Z]{3} |\b(?:USD|EUR|GBP|CHF))[-–]|− ?)(?:${CURRENCY} ?|[A-Z]{3} |%)?$`,
  'u',
);
/** Words, arrows and dashes that may stand for a minus. Japan writes ▲5 for a loss. */
const MAY_BE_MINUS = new RegExp(
  String.raw`(?:[▲△▼▽↓负負]|^—|[:\p{Sc}] [-–] |(?<!\p{L})(?:[mM]inus|[mM]oins|[мМ]инус)|マイナス|零下|영하) ?(?:${CURRENCY} ?)?$`,
  'u',
);

/** 1 or -1, from the text around a number's digits, or `undefined` if that is in doubt. */
export function signOf(before: string, digits: string, after: string): 1 | -1 | undefined {
  if (/^[-−] ?\p{Sc}?$/u.test(after)) return undefined;
  if (before === '') return 1;
  if (MAY_BE_MINUS.test(before) || isBracketedAmount(before, digits, after) || isDashForZero(before, digits, after)) {
    return undefined;
  }
  return MINUS.test(before) ? -1 : 1;
}

/** Accounts write ($5) and (1,200.00) for a loss, but shops write (5) and (4.5) for reviews. */
function isBracketedAmount(before: string, digits: string, after: string): boolean {
  const isBracketed = /\([^\p{L})]*$/u.test(before) && /^[^\p{L}]*\)$/u.test(after);
  return isBracketed && (/\p{Sc}/u.test(before + after) || /\D\d{3}[.,]\d\d$/.test(digits));
}

/** Shops write -,99 for 0,99. */
function isDashForZero(before: string, digits: string, after: string): boolean {
  if (!/[-–]$/.test(before) || !/^[.,]\d\d$/.test(digits) || after.includes('%')) return false;
  return digits[0] === ',' || /CHF|Fr/.test(before + after);
}
