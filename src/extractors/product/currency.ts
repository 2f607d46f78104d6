// ISO 4217 codes for the signs and short names that stand beside prices.
const table = (pairs: string) => new Map(pairs.split(/\s+/).map((pair) => pair.split('=') as [string, string]));

const CODES =
  table(`€=EUR euro=EUR euros=EUR £=GBP us$=USD c$=CAD ca$=CAD a$=AUD au$=AUD nz$=NZD r$=BRL hk$=HKD s$=SGD nt$=TWD mx$=MXN
  ₹=INR ₽=RUB руб=RUB б.р=BYN ₴=UAH грн=UAH ₺=TRY tl=TRY zł=PLN kč=CZK ft=HUF lei=RON лв=BGN ₩=KRW 원=KRW 円=JPY 元=CNY rmb=CNY ₪=ILS ₫=VND đ=VND
  ฿=THB บาท=THB ₱=PHP ₦=NGN ₸=KZT rp=IDR rm=MYR sfr=CHF kn=HRK`);
/** Signs that several countries use, by a country or a language. */
const SHARED =
  table(`$us=USD $ca=CAD $au=AUD $nz=NZD $sg=SGD $hk=HKD $mx=MXN $cl=CLP $ar=ARS $tw=TWD ¥jp=JPY ¥ja=JPY ¥cn=CNY ¥zh=CNY
  krse=SEK krsv=SEK krno=NOK krnb=NOK krdk=DKK krda=DKK kris=ISK rsin=INR rspk=PKR rslk=LKR rsnp=NPR rza=ZAR frch=CHF рru=RUB рby=BYN`);

export function currencyCode(
  written: string | null | undefined,
  url: string | null,
  locale: string | undefined,
): string | null {
  const sign = (written ?? '').trim().replace(/\.$/, '').toLowerCase();
  if (CODES.has(sign) || /^[a-z]{3}$/.test(sign)) return CODES.get(sign) ?? sign.toUpperCase();
  const domain = /\.([a-z]{2})$/.exec(URL.parse(url ?? '')?.hostname ?? '')?.[1];
  const places = [domain, ...(locale ?? '').toLowerCase().split('-').reverse()];
  const found = places.map((place) => SHARED.get(sign + place)).find(Boolean);
  return found ?? (sign === '$' && domain === undefined && locale === 'en' ? 'USD' : null);
}
