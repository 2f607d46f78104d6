import { Unreadable } from '../extension.ts';

const TIME = new RegExp(
  [
    String.raw`(?<![\d:.])(?<hour>\d\d?)`,
    String.raw`(?:(?:[:時时]|h(?=\d\d)|\.(?=\d\d ?(?:uhr|[ap]\.?m)))(?<minute>\d\d)(?:[:分](?<second>\d\d)(?<fraction>\.\d+)?)?(?!\d)|(?= ?(?:[ap]\.?m\.?|uhr)(?!\p{L})))`,
    String.raw`(?: ?(?<half>[ap])\.? ?m\.?(?!\p{L})| ?uhr)?`,
  ].join(''),
  'iu',
);
const ZONE = /^ ?\(?(?:(?:UTC|GMT|UT|Z)(?![A-Z]))?(?:(?<sign>[-+−])(?<hours>\d\d?):?(?<minutes>\d\d)?(?![\d:]))?/;
const ZONE_NAME = /^ ?\(?([A-Z]{1,4}T|MES?Z|MSK)\b/;
/** Only names with one meaning: CST, IST and BST each have several. */
const ZONES: Record<string, string> = {
  EST: '-05:00',
  EDT: '-04:00',
  CDT: '-05:00',
  MST: '-07:00',
  MDT: '-06:00',
  PST: '-08:00',
  PDT: '-07:00',
  CET: '+01:00',
  MEZ: '+01:00',
  CEST: '+02:00',
  MESZ: '+02:00',
  EET: '+02:00',
  EEST: '+03:00',
  MSK: '+03:00',
  JST: '+09:00',
  KST: '+09:00',
  AEST: '+10:00',
  AEDT: '+11:00',
};

const NO_ZONE = { zone: '', length: 0 };

export function twoDigits(value: number | string): string {
  return String(value).padStart(2, '0');
}

/** Takes the time of day out of a text. It is given as it follows an ISO date: `T14:05:00+01:00`, or ''. */
export function takeTime(text: string): { time: string; rest: string } {
  const match = TIME.exec(text);
  if (match === null) return { time: '', rest: text };
  const {
    hour,
    minute = '00',
    second = '00',
    fraction = '',
    half = halfBefore(text, match.index),
  } = match.groups ?? {};
  const hours = half && +hour <= 12 ? (+hour % 12) + (/p/i.test(half) ? 12 : 0) : +hour;
  if (hours > 23 || +minute > 59 || +second > 59) throw new Unreadable('has a time that does not exist');
  const after = text.slice(match.index + match[0].length);
  // "10:00-12:00" is a range, unless it is written as machines write.
  const isIso = text[match.index - 1] === 'T' || match.groups?.second !== undefined;
  const { zone, length } = !isIso && /^ ?-\d\d?(?!\d)/.test(after) ? NO_ZONE : zoneAt(after);
  const rest = `${text.slice(0, match.index).replace(/(?<=\d)T$/, '')} ${after.slice(length)}`;
  if (TIME.test(rest) || /^ ?[-–] ?\d\d?(?![\d./]| ?\p{L}{3})/u.test(after.slice(length)))
    throw new Unreadable('holds more than one time; pick one with regex');
  return { time: `T${twoDigits(hours)}:${minute}:${second}${fraction}${zone}`, rest };
}

/** Chinese, Japanese and Korean name the half of the day first. */
function halfBefore(text: string, index: number): string | undefined {
  const before = text.slice(Math.max(0, index - 3), index);
  return /午後|下午|晚上|오후/.test(before) ? 'p' : /午前|上午|오전/.test(before) ? 'a' : undefined;
}

function zoneAt(text: string): { zone: string; length: number } {
  const match = ZONE.exec(text) as RegExpExecArray;
  const { sign, hours, minutes = '00' } = match.groups ?? {};
  const { length } = match[0];
  if (sign && (+hours > 14 || +minutes > 59)) throw new Unreadable('holds more than one time; pick one with regex');
  if (sign) return { zone: `${sign === '+' ? '+' : '-'}${twoDigits(hours)}:${minutes}`, length };
  if (/[A-Z]/.test(match[0])) return { zone: 'Z', length };
  const [whole, name] = ZONE_NAME.exec(text) ?? [];
  if (whole === undefined) return NO_ZONE;
  if (ZONES[name]) return { zone: ZONES[name], length: whole.length };
  throw new Unreadable(`has the time zone ${name}, whose offset is not certain; leave it out with regex`);
}
