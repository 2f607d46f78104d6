const SIGN = String.raw`[A-Z]{0,2}\p{Sc}`;
const CODES =
  'AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR IRR ISK JPY KES KRW KZT MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND VNĐ ZAR';
const WORDS = '[kK]r Rp Rs RM S?Fr TL Ft Kč zł lei din đ [eE]uros? руб р грн лв تومان ریال';

/** A pattern for a currency's sign, code or short name. Dinars are left out, since they do have three decimals. */
export const CURRENCY = String.raw`(?:${SIGN}|[円元원]|(?<!\p{L})(?:${`${CODES} ${WORDS}`.replaceAll(' ', '|')})(?!\p{L})\.?)`;

const BEFORE = new RegExp(`(${CURRENCY}) ?$`, 'u');
const AFTER = new RegExp(`^ ?(${CURRENCY})`, 'u');

/** The currency that stands next to a number, given the text on both sides of it. */
export function currencyBeside(before: string, after: string): string | undefined {
  return (BEFORE.exec(before) ?? AFTER.exec(after))?.[1];
}
