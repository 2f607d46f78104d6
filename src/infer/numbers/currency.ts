import { memoize } from '../../base/memoize.ts';

const either = (names: string) => names.trim().replaceAll('.', '\\.').split(/\s+/).join('|');

const SIGN = String.raw`[A-Z]{0,3}\p{Sc}`;
const CODES = `AED AMD ARS AUD AZN BDT BGN BRL BYN CAD CHF CLP CNY COP CRC CZK DKK DOP DZD EGP EUR GBP GEL GHS HKD HRK HUF IDR ILS
  INR IRR ISK JPY KES KRW KZT LKR MAD MDL MKD MXN MYR NGN NOK NPR NTD NZD PEN PHP PKR PLN PYG QAR RMB RON RSD RUB RUR SAR SEK SGD
  THB TRY TWD TZS UAH UGX USD UYU UZS VND VNĐ XAF XOF ZAR`;
const LATIN_NAMES = `[kK]r KR [kK]ron(?:or|er) Rp RP Rs RS RM S?Fr TL tl Ft FT K[čc] kč [zZ][łl] [lL]ei LEI [dD]in [kK]n KN
  đ Đ vn[dđ] đồng [eE]ur(?:os?)? EUROS? usd chf czk pln K[sS]hs? Tk Dhs? DH F?CFA Gs Bs [dD]ollars? [pP]esos? reais [rR]upees? [rR]upiah
  [yY]en [bB]aht forint`;
const OTHER_NAMES = `[рР]уб(?:л[еьяи]й?)? РУБ б.р [рР] [гГ]рн грив(?:ень|ен|ні) лв лева ден дин тг тенге сум сом تومان ریال ريال درهم دينار جنيه ر.س د.إ ج.م
  ש"ח रु টাকা`;
/** Currencies of a thousand subunits. */
const DINARS = 'BHD JOD KWD LYD OMR TND د.ب د.أ د.ك د.ل ر.ع د.ت';
/** These stand only before an amount, since "205 R 16" and "5 S/M" are no money. */
const PREFIXES = String.raw`(?<![\p{L}\d]|\d )R|(?<!\p{L})S/\.?`;

/** A pattern for a currency's sign, code or short name. */
export const CURRENCY = String.raw`(?:${SIGN}|[円元원]|บาท|(?<!\p{L})(?:${either(`${CODES} ${LATIN_NAMES} ${OTHER_NAMES} ${DINARS}`)})(?!\p{L})\.?)`;

export const HAS_THOUSANDTHS = new RegExp(`^(?:${either(DINARS)})`);

const BEFORE = new RegExp(`(${CURRENCY}|${PREFIXES}):? ?$`, 'u');
/** The dash stands for no cents: `49,- €`. */
const AFTER = new RegExp(`^(?:[.,:] ?[-–—]{1,2})? ?(${CURRENCY})`, 'u');

const LONGEST_AFTER = 16;

// A page's prices have the same few characters around them.
export const currencyBefore = memoize((before) => BEFORE.exec(before)?.[1]);
const currencyAtStart = memoize((text) => AFTER.exec(text)?.[1]);
export const currencyAfter = (after: string) => currencyAtStart(after.slice(0, LONGEST_AFTER));

/** The currency that stands next to a number, given the text on both sides of it. */
export function currencyBeside(before: string, after: string): string | undefined {
  return currencyBefore(before) ?? currencyAfter(after);
}
