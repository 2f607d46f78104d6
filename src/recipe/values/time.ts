import { Unreadable, type ValueContext } from '../extension.ts';
import { hourInPeriod } from './day-period.ts';
import { localeIn } from './locale.ts';
import { unknownWordBeside } from './time-words.ts';
import { NO_ZONE, zoneAt } from './zone.ts';

/** German has "am 4. März". */
const AM = String.raw`(?<!uhr ?)a\.? ?m\.?(?! \d\d?\.)|(?<=\d)a`;
const PM = String.raw`p\.? ?m\.?|(?<=\d)p`;
const HALF = String.raw` ?(?:(?<am>${AM})|(?<pm>${PM}))(?!\p{L})`;
const HOUR_WORD = String.raw` ?(?:uhr|uur|h|[時时点시])(?!\p{Script=Latin})`;
const TIME = new RegExp(
  [
    String.raw`(?<![\d:]|\d\.)(?<hour>\d\d?)(?:`,
    // 14:05:09.5, 14h05, 14 h 05, 14u05, 14時5分
    String.raw`(?::(?=\d\d)(?!\d\d min)|(?: ?h ?|u)(?=\d\d)|[時时点시] ?)(?<minute>\d\d?)(?:(?::(?=\d\d)|[分분] ?)(?<second>\d\d?)(?<fraction>[.,]\d+)?)?(?!\d)`,
    // 14.05, after a year or a word such as "kl.", or before one such as "Uhr". Elsewhere it may be part of a date.
    String.raw`|(?:(?<=(?:\d{4}[-–,|·• ]+|(?<!\p{L})(?:at|klo?\.?|ore|om|um|pukul|godz\.|เวลา) )\d\d?)|(?=\.\d\d ?(?:uhr|uur|[ap]\.?m|gmt|utc|bst|น\.)))\.(?<dotted>\d\d)(?![\d%]|\.\d)`,
    // 5 pm, 14 Uhr, à 14h; but "2h" alone may be an age.
    String.raw`|(?= ?(?:(?:[ap]\.?m\.?|uhr)(?!\p{L})|[時时点시](?![間间간])))|(?<=(?:à|às) \d\d?)(?= ?h(?!\p{L})))`,
    `(?:${HOUR_WORD})?(?:${HALF})?`,
  ].join(''),
  'iu',
);
const LENGTH_WORDS =
  'duration length runtime run.time running.time play.?time read(?:ing)?.time dauer länge laufzeit spielzeit lesezeit durée duración duração durata duur speelduur längd varighet czas.trwania délka süre длительность продолжительность тривалость 再生時間 时长 時長 재생.?시간';
/** "Duration 12:45" is no time of day, though "Duration 10:00–12:00" and "Dauer: 10:00 Uhr" have one. */
const LENGTH = new RegExp(
  String.raw`(?<!\p{Script=Latin})(?:${LENGTH_WORDS.replaceAll(' ', '|')})[ :]*\d+(?:(?::\d\d){1,2}| ?h ?\d\d)(?![\d:]| ?(?:[-–] ?\d\d?[:h]|[ap]\.?m\b|uhr))`,
  'giu',
);
const SEVERAL = 'holds more than one time; pick one with regex';

export function twoDigits(value: number | string): string {
  return String(value).padStart(2, '0');
}

/** Spells a few times as TIME expects them. */
function respelled(text: string): string {
  return (
    text
      .replace(LENGTH, '')
      .replace(/(?<!\d:\d\d )\b(?:12 )?noon\b/i, '12:00')
      .replace(/(?<=\d[時时点시]) ?[半반]/, '30')
      .replace(/(?<=(?<![\d:.])\d\d?) Uhr (?=\d\d(?![\d./-]| \p{L}))/u, ':')
      .replace(/(?<!\p{L})([AP]M) ?(\d\d?:\d\d(?::\d\d)?)/u, '$2 $1')
      // Vietnamese has SA and CH, in capitals only.
      .replace(/(?<=\d )(?:(SA)|CH)\b/, (_, isMorning) => (isMorning ? 'am' : 'pm'))
  );
}

/** Takes the time of day out of a text. It is given as it follows an ISO date, `T14:05:00`, or as ''. */
export function takeTime(written: string, context: ValueContext): { time: string; zone: string; rest: string } {
  const text = respelled(written);
  const match = TIME.exec(text);
  if (match === null) return { time: '', zone: '', rest: text };
  const { hour, dotted, minute = dotted ?? 0, second, fraction = '', am, pm } = match.groups ?? {};
  const before = text.slice(0, match.index);
  const following = text.slice(match.index + match[0].length);
  const period =
    am || pm
      ? { hour: +hour <= 12 ? (+hour % 12) + (pm ? 12 : 0) : +hour, length: 0 }
      : hourInPeriod(+hour, before, following, localeIn(context) ?? 'en');
  const { hour: hours, length: periodLength } = period ?? { hour: +hour, length: 0 };
  const after = following.slice(periodLength);
  if (hours > 23 || +minute > 59 || +second > 59) throw new Unreadable('has a time that does not exist');
  // "10:00-12:00" is a range, unless it is written as machines write.
  const isIso = before.endsWith('T') || second !== undefined;
  const { zone, length } = !isIso && /^ ?-\d\d?(?!\d)/.test(after) ? NO_ZONE : zoneAt(after, context);
  const rest = `${before.replace(/(?<=\d)T$/i, '')} ${after.slice(length)}`;
  const endsRange = /\d{4}[, ]+(?:from |von )?\d\d? ?(?:[-–]|to|bis) ?$/.test(before);
  const startsRange = /^ ?[-–] ?\d\d?(?![\d./]| ?\p{L}{3})|^:\d/u.test(after.slice(length));
  if (endsRange || startsRange || TIME.test(rest)) throw new Unreadable(SEVERAL);
  const mayBeEitherHalf = period === undefined && hours >= 1 && hours <= 12;
  const unknown = mayBeEitherHalf && unknownWordBeside(before, length > 0 ? '' : after, context);
  if (unknown) {
    throw new Unreadable(
      `has "${unknown}" beside its time, which may tell the half of the day; set locale, or leave it out with regex`,
    );
  }
  const time = `T${[hours, minute, second ?? 0].map(twoDigits).join(':')}${fraction.replace(',', '.')}`;
  return { time, zone, rest };
}
