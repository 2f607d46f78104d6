import { Unreadable, type ValueContext } from '../extension.ts';
import { localeIn, perLocale } from './locale.ts';

const OFFSET = /^ ?\(?(?:(?:UTC|GMT|UT|Z)(?![A-Z]))?(?:(?<sign>[-+−])(?<hours>\d\d?):?(?<minutes>\d\d)?(?![\d:]))?/;
/** A name with several meanings counts only with the locale's region. The last four follow their place's summer time. */
const ZONES = new Map(
  Object.entries({
    '-10:00': 'HST',
    '-08:00': 'PST',
    '-07:00': 'MST PDT',
    '-06:00': 'MDT CST/US CST/CA CST/MX',
    '-05:00': 'EST CDT',
    '-04:00': 'EDT',
    '-03:00': 'BRT',
    '+01:00': 'CET MEZ BST/GB IST/IE',
    '+02:00': 'CEST MESZ EET SAST',
    '+03:00': 'EEST MSK МСК',
    '+05:30': 'IST/IN',
    '+06:00': 'BST/BD',
    '+07:00': 'WIB',
    '+08:00': 'SGT HKT AWST WITA CST/CN CST/TW',
    '+09:00': 'JST KST',
    '+10:00': 'AEST',
    '+11:00': 'AEDT',
    '+12:00': 'NZST',
    '+13:00': 'NZDT',
    'America/New_York': 'ET',
    'America/Chicago': 'CT',
    'America/Denver': 'MT',
    'America/Los_Angeles': 'PT',
  }).flatMap(([zone, names]) => names.split(' ').map((name) => [name, zone])),
);
const HALF_A_DAY = 12 * 3600_000;

export const NO_ZONE = { zone: '', length: 0 };

/** The zone that a text starts with: `Z`, an offset, or a place. */
export function zoneAt(text: string, context: ValueContext): { zone: string; length: number } {
  const match = OFFSET.exec(text) as RegExpExecArray;
  const { sign, hours, minutes = '00' } = match.groups ?? {};
  const { length } = match[0];
  if (sign && (+hours > 14 || +minutes > 59)) throw new Unreadable('holds more than one time; pick one with regex');
  if (sign) return { zone: `${sign === '+' ? '+' : '-'}${hours.padStart(2, '0')}:${minutes}`, length };
  if (/[A-Z]/.test(match[0])) return { zone: 'Z', length };
  const [whole = '', name = ''] = /^ ?\(?(\p{Lu}{2,5}|мск)(?!\p{L})/u.exec(text) ?? [];
  if (name === '') return NO_ZONE;
  const zone = ZONES.get(name.toUpperCase()) ?? ZONES.get(`${name}/${regionOf(localeIn(context) ?? 'en')}`);
  if (zone) return { zone, length: whole.length };
  if (!name.endsWith('T') || name === 'SAT') return NO_ZONE;
  throw new Unreadable(
    `has the time zone ${name}, whose offset is not certain; set a locale with a region, such as en-GB, or leave it out with regex`,
  );
}

const regionOf = perLocale((locale) => new Intl.Locale(locale).region);
const clockOf = perLocale((timeZone) => new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }));

/** A zone as it ends an ISO date. `local` is that date with its time. */
export function offsetOf(zone: string, local: string): string {
  if (!zone.includes('/')) return zone;
  const offsetAt = (instant: number) => clockOf(zone).format(instant).split('GMT')[1];
  const around = [-HALF_A_DAY, HALF_A_DAY].map((shift) => offsetAt(Date.parse(`${local}Z`) + shift));
  const [offset, other] = new Set(around.filter((one) => offsetAt(Date.parse(local + one) || 0) === one));
  if (offset && !other) return offset;
  throw new Unreadable('falls in the hour when the clocks change');
}
