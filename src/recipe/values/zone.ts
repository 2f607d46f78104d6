import { memoize } from '../../base/memoize.ts';
import { Unreadable, type ValueContext } from '../extension.ts';
import { localeIn } from './locale.ts';

const UTC = String.raw`(?:UTC|GMT|UT|Z|^z)(?![A-Za-z])(?: (?=[-+−]\d|\+ \d))?`;
const HOURS = String.raw`(?<sign>[-+−–]) ?(?<hours>\d\d?):?(?<minutes>\d\d)?(?![\d:])`;
/** Without a name, a dash may start a range, and "+12 comments" is no offset either. */
const UNNAMED = String.raw`(?=[-+−]\d)(?!(?<= ).\d\d? \p{L})`;
const OFFSET = new RegExp(String.raw`^,? ?\(?(?:(?<utc>${UTC})|${UNNAMED})(?:${HOURS})?`, 'u');
const NAME = /^,? ?\(?(\p{Lu}{2,5}|мск)(?!\p{L})/u;
const AMERICAN =
  /^,? ?\(?(?=[ECMP]\.T\.|(?:Eastern|Pacific)(?! \p{L})|(?:Eastern|Central|Mountain|Pacific) [Tt]ime)(.)\S+/u;
/** A name with several meanings goes by the locale's region. The last four follow their place's summer time. */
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
    '+08:00': 'SGT HKT AWST WITA CST/CN CST/TW PST/PH MST/MY',
    '+09:00': 'JST KST WIT',
    '+10:00': 'AEST EST/AU',
    '+11:00': 'AEDT EDT/AU',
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
  const known = knownZoneAt(text, context);
  const name = NAME.exec(text)?.[1] ?? '';
  if (known !== NO_ZONE || !name.endsWith('T') || name === 'SAT' || text[0] === ',') return known;
  throw new Unreadable(
    `has the time zone ${name}, whose offset is not certain; set a locale with a region, such as en-GB, or leave it out with regex`,
  );
}

/** As `zoneAt`, but an unknown name is taken for some other word. */
export function knownZoneAt(text: string, context: ValueContext): { zone: string; length: number } {
  const offset = OFFSET.exec(text);
  const { utc, sign, hours, minutes = '00' } = offset?.groups ?? {};
  if (offset && sign) {
    const { length } = offset[0];
    if (+hours > 14 || +minutes > 59 || /^\.\d/.test(text.slice(length))) {
      throw new Unreadable('holds more than one time; pick one with regex');
    }
    return { zone: `${sign === '+' ? '+' : '-'}${hours.padStart(2, '0')}:${minutes}`, length };
  }
  if (offset && utc) return { zone: 'Z', length: offset[0].length };
  const american = AMERICAN.exec(text);
  const [whole, name] = american ? [american[0], `${american[1]}T`] : (NAME.exec(text) ?? []);
  if (whole === undefined || name === undefined) return NO_ZONE;
  const zone = ZONES.get(`${name}/${regionOf(localeIn(context) ?? 'en')}`) ?? ZONES.get(name.toUpperCase());
  return zone ? { zone, length: whole.length } : NO_ZONE;
}

const regionOf = memoize((locale) => new Intl.Locale(locale).region);
const clockOf = memoize((timeZone) => new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }));

/** A zone as it ends an ISO date. `local` is that date with its time. */
export function offsetOf(zone: string, local: string): string {
  if (!zone.includes('/')) return zone;
  const offsetAt = (instant: number) => clockOf(zone).format(instant).split('GMT')[1];
  const around = [-HALF_A_DAY, HALF_A_DAY].map((shift) => offsetAt(Date.parse(`${local}Z`) + shift));
  const [offset, other] = new Set(around.filter((one) => offsetAt(Date.parse(local + one) || 0) === one));
  if (offset && !other) return offset;
  throw new Unreadable('falls in the hour when the clocks change');
}
