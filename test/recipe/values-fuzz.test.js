import fc from 'fast-check';
import { expect } from 'vitest';
import { compile } from '../../dist/index.js';
import { damaged, fuzz } from '../support/fuzz.js';
import { run } from './helpers.js';

const oneOf = (values) => fc.constantFrom(...values);
const LOCALES = 'en-US en-GB en-IN de-DE de-CH fr-FR es-ES pt-BR pl-PL ru-RU tr-TR sv-SE nl-NL ja-JP zh-CN ko-KR'.split(
  ' ',
);
const RECIPE = compile({ fields: { price: { css: 'b', as: 'number' }, day: { css: 'i', as: 'date' } } });
const PIECES = [
  ..."0139.,-−–/:' \u00a0\u202fe€$%k٣５⁹年T(",
  '<sup>',
  '</sup>',
  '&#0;',
  'May',
  'pm',
  'UTC+',
  '00',
  'Rp',
  '\n',
];
const ISO_DATE = /^\d{4}-(0[1-9]|1[0-2])(-\d\d(T([01]\d|2[0-3])(:[0-5]\d){1,2}(\.\d+)?(Z|[-+]\d\d:[0-5]\d)?)?)?$/;

const formatsOf = (locale) => ({
  locale,
  money: ['EUR', 'USD', 'GBP'].map((currency) => new Intl.NumberFormat(locale, { style: 'currency', currency })),
  dates: [{}, { timeStyle: 'short' }, { timeStyle: 'long' }].flatMap((time) =>
    ['medium', 'long', 'full'].map(
      (dateStyle) => new Intl.DateTimeFormat(locale, { dateStyle, ...time, timeZone: 'UTC' }),
    ),
  ),
});

const written = fc
  .tuple(
    oneOf(LOCALES.map(formatsOf)),
    fc.nat(),
    fc.integer({ min: -1e6, max: 1e10 }),
    fc.date({ min: new Date('1971-01-01'), max: new Date('2060-01-01'), noInvalidDate: true }),
  )
  .map(([{ locale, money, dates }, pick, cents, date]) => ({
    locale,
    price: cents / 100,
    day: date.toISOString(),
    priceText: money[pick % money.length].format(cents / 100),
    dayText: dates[pick % dates.length].format(date),
  }));

function read(locale, price, day) {
  const { records, warnings } = run(RECIPE, `<html lang=${locale}><p><b>${price}</b><p><i>${day}</i>`);
  return { ...records[0], warned: warnings.map(({ field }) => field) };
}

fuzz(
  'prices and dates as Intl writes them are read rightly or with a warning, and damaged ones keep their type',
  fc.property(
    written,
    damaged(
      written.map(({ priceText }) => priceText),
      oneOf(PIECES),
    ),
    damaged(
      written.map(({ dayText }) => dayText),
      oneOf(PIECES),
    ),
    ({ locale, price, day, priceText, dayText }, damagedPrice, damagedDay) => {
      const clean = read(locale, priceText, dayText);
      if (!clean.warned.includes('price')) expect(clean.price).toBe(price);
      if (!clean.warned.includes('day'))
        expect(day.slice(0, clean.day.length > 10 ? 16 : 10)).toBe(clean.day.slice(0, 16));
      const odd = read(locale, damagedPrice, damagedDay);
      if (odd.price !== null) expect(odd.price).toSatisfy(Number.isFinite);
      if (odd.day !== null) expect(odd.day).toMatch(ISO_DATE);
    },
  ),
  500,
);
