// What the name of a class or an id tells about how long it will last.
import { LONGEST_RUN } from '../../base/limits.ts';

export enum NameKind {
  /** Says what the element is: `price`, `product-title`. */
  Meaningful,
  /** Says how it looks or where it stands: `col-md-6`, `text-bold`. */
  Styling,
  /** Differs from record to record or from day to day: `active`, `odd`, `post-1234`. */
  Passing,
  /** Made by a build tool: `css-1x2y3z`. */
  Generated,
}

const STYLING = new RegExp(
  [
    '[:[/!@]|^-|^.{1,2}$|^(?:u|l|fa|[mp][trblxyse]?|[whdzg]|min|max|sm|md|lg|xl)-',
    '^(?:col|cols|span|offset|order|gap|space|grid|flex|justify|align|items|self|float|pull|bg|border|rounded|shadow)(?:$|[-_\\d])',
    '^(?:font|leading|tracking|overflow|opacity|cursor|transition|display|position|color|margin|padding|size|clamp)-',
    String.raw`^text-(?:\w{2}|\dxl|base|left|right|center|muted|primary|secondary|white|black|bold|\w+-\d+)$`,
    '^(?:row|container|container-fluid|wrap|wrapper|inner|outer|clearfix|clear|left|right|center|block|inline|inline-block)$',
    '^(?:relative|absolute|fixed|sticky|bold|italic|uppercase|underline|truncate|small|medium|large|group|btn|hidden|visible)$',
  ].join('|'),
  'i',
);
const PASSING =
  /^(?:is|has|no|not|tag|category|status)[-_]|(?:^|[-_])(?:active|selected|current|open|odd|even|first|last|new|featured|disabled|loaded|lazy\w*|in-?stock|out-?of-?stock|one|two|three|four|five|\d+)$|\d{3}/i;
const TOOL_PREFIX = /^(?:css|sc|jsx|jss|svelte|astro|emotion|ember|ng-tns)-|^[_:]/;
const STEM_AND_HASH = /^(.{4}.*?(?:__|--|[-_]))(?=[a-z]*[A-Z\d])([a-zA-Z\d]{5,})(?:-\d+)?$/;
/** No hash: `salePrice`, `Title`, `price2`. */
const WORDS_AND_DIGIT = /^(?=.*[aeiouy])[a-zA-Z][a-z]+(?:[A-Z][a-z]{2,})*\d?$/;
const WORD = new RegExp(String.raw`[\p{L}\p{M}]{1,${LONGEST_RUN}}|\p{N}{1,${LONGEST_RUN}}`, 'gu');

const kinds = new Map<string, NameKind>();
const MOST_KEPT_KINDS = 20_000;

export function kindOfName(name: string): NameKind {
  let kind = kinds.get(name);
  if (kind === undefined) {
    if (kinds.size === MOST_KEPT_KINDS) kinds.clear();
    kind = classify(name);
    kinds.set(name, kind);
  }
  return kind;
}

function classify(name: string): NameKind {
  if (TOOL_PREFIX.test(name) || name.split(/[-_]+/).some(looksRandom)) return NameKind.Generated;
  if (STYLING.test(name)) return NameKind.Styling;
  return PASSING.test(name) ? NameKind.Passing : NameKind.Meaningful;
}

function looksRandom(part: string): boolean {
  if (part.length < 5 || !/^[a-z\d]+$/i.test(part) || /^\d+$/.test(part)) return false;
  if (/\d[a-z]/i.test(part) || !/[aeiouy]/i.test(part)) return true;
  // Words in camel case are longer than the runs of a hash.
  const runs = part.match(/[A-Z]?[a-z]+|[A-Z]|\d+/g) ?? [];
  return runs.length >= 3 && part.length / runs.length < 2.6;
}

/** The part of a CSS module's class that outlives a build: `Card_title__` of `Card_title__x7Yz2`. `Card__Title` has none. */
export function stemOf(name: string): string | undefined {
  const [, stem, hash] = STEM_AND_HASH.exec(name) ?? [];
  return stem && !WORDS_AND_DIGIT.test(hash) && kindOfName(stem) === NameKind.Meaningful ? stem : undefined;
}

export const withoutHash = (name: string) => stemOf(name)?.replace(/[-_]+$/, '') ?? name;

/** The lower-case words of a name or a text, camel case taken apart. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(WORD) ?? []
  );
}

/** The share of their members that two sets have in common, from 0 to 1. */
export function overlap<Item>(one: ReadonlySet<Item>, other: ReadonlySet<Item>): number {
  if (one.size > other.size) return overlap(other, one);
  let shared = 0;
  for (const item of one) if (other.has(item)) shared++;
  return shared === 0 ? 0 : shared / (one.size + other.size - shared);
}
