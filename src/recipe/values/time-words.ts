// A word beside "8:15" may mean "in the evening". Such a time is read only if the words beside it are known not to.
import { lazy } from '../../base/lazy.ts';
import { memoize } from '../../base/memoize.ts';
import type { ValueContext } from '../extension.ts';
import { isMonthName } from './day-forms.ts';
import { localeIn } from './locale.ts';

const words = (text: string) => new Set(text.split(/\s+/));

/** "At", "on" and "o'clock". They tell nothing themselves, so the word beyond them counts. */
const JOINING =
  words(`at on in the of from since around o'clock h hr hrs hs hours um am ab den vom gegen uhr à a le dès vers las la el
  de del às as em horas alle ore il om op uur kl klo klokken klockan kell ob les у во o godz godzinie v ve hod u sati ora óra kor saat pukul jam pada lúc
  vào ngày giờ в о об ч час στις ώρα الساعة في ساعت בשעה ב बजे को เวลา เมื่อ น วันที่ t`);
/** What is said of a date, and the words that end one. */
const HARMLESS =
  words(`by posted published updated modified edited created added sent date time local starts ends until comments comment
  von veröffentlicht aktualisiert stand datum uhrzeit zeit beginn ortszeit par publié modifié heure por publicado actualizado atualizado
  hora di da pubblicato aggiornato door geplaatst gepubliceerd bijgewerkt av af publicerad uppdaterad publisert oppdatert przez dodano
  aktualizacja oleh автор опубликовано обновлено время года году г р року r roku год d թ ж 更新 配信 公開 発表 发布 来源 입력 수정`);
const ENGLISH_PERIOD = /night|morn|eve|noon|dusk|dawn|late|early|nite|^p\.?m/i;

const WORD = String.raw`[\p{L}\p{M}]+(?:['-][\p{L}\p{M}]+)*`;
/** Marks such as "|" and " - " part a time from what surrounds it, and are not passed. */
const nextWord = lazy(() => new RegExp(`^[ ,(']*(${WORD})\\.?`, 'u'));
const lastWord = lazy(() => new RegExp(`(?<![\\p{L}\\p{M}\\d])(${WORD})\\.?[ ,]*$`, 'u'));

const weekdaysIn = memoize((locale) => {
  const names = (['long', 'short'] as const).flatMap((weekday) => {
    const format = new Intl.DateTimeFormat(locale, { weekday, timeZone: 'UTC' });
    return Array.from({ length: 7 }, (_, day) => format.format(Date.UTC(2001, 0, day + 1)));
  });
  return words(names.join(' ').toLowerCase().replaceAll('.', ''));
});

/** The nearest word on either side of a time that is not understood, if there is one. */
export function unknownWordBeside(before: string, after: string, context: ValueContext): string | undefined {
  const locale = localeIn(context);
  const isKnown = (word: string) =>
    HARMLESS.has(word.toLowerCase()) ||
    // On an English page, a name or a label has a capital, and the words for the parts of the day are few.
    (/^en\b/.test(locale ?? '') && /^[A-Z][-A-Za-z']*$/.test(word) && !ENGLISH_PERIOD.test(word)) ||
    [locale ?? 'en', 'en'].some((language) => weekdaysIn(language).has(word.toLowerCase())) ||
    isMonthName(word, context);
  const neighbours = [
    nearestWord(before.replace(/\d+ ?[日일]/, '0'), lastWord()),
    nearestWord(after.replace(/^ ?[分분秒초頃]+/, ''), nextWord()),
  ];
  return neighbours.find((word) => word !== undefined && !isKnown(word));
}

function nearestWord(text: string, pattern: RegExp): string | undefined {
  for (let rest = text; ; rest = rest.replace(pattern, '')) {
    const word = pattern.exec(rest)?.[1];
    if (word === undefined || !JOINING.has(word.toLowerCase())) return word;
  }
}
