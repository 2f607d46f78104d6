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
/** A name made of these words alone is for looks too: `a-color-base`, `hide-mobile`, `large-padding`. */
const LOOK_WORDS = new Set(
  `white black gray grey red green blue yellow orange dark light lighter muted subdued gradient color bg primary secondary tertiary base
  size small smaller medium large larger big mini tiny normal full half narrow wide condensed xxs xs sm md lg xl xxl bold weight case
  uppercase lowercase capitalize underline unstyled font typography align aligned left right center middle alignnone alignleft alignright
  aligncenter padding margin spacing rounded fluid stretched object cover contain nowrap ellipsis break word words wrap clamp overflow
  truncated hover effect ease linear transition animate animated isolate hide mobile desktop smalltext notranslate reset`.split(
    /\s+/,
  ),
);
/** Alone, these name a value. */
const ALSO_A_VALUE = /^(?:color|size|weight|cover|word)$/i;
/** These say nothing either way. */
const NEUTRAL_WORD = /^(?:.{1,2}|\d+|text|txt|link|out|none|only)$/;
const PASSING =
  /^(?:is|has|no|not|tag|category|status)[-_]|(?:^|[-_])(?:active|selected|current|open|odd|even|first|last|new|featured|disabled|loaded|lazy\w*|in-?stock|out-?of-?stock|one|two|three|four|five|\d+)$|\d{3}/i;
const TOOL_PREFIX = /^(?:css|sc|jsx|jss|svelte|astro|emotion|ember|ng-tns)-|^[_:]/;
const STEM_AND_HASH = /^(.{4}.*?(?:__|--|[-_]))(?=[a-z]*[A-Z\d])([a-zA-Z\d]{5,})(?:-\d+)?$/;
/** A CSS module's file, name and short hash, which may have `_` and `-` too: `Card_price__ACYq_`. */
const MODULE_NAME = /^([a-z].*?[a-z]_{1,2}[a-z].*?[a-z\d]_{2,3})([\w-]{4,5})$/i;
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
  if (TOOL_PREFIX.test(name) || name.split(/[-_]+/).some(looksRandom) || moduleStem(name)) return NameKind.Generated;
  if (STYLING.test(name) || isAboutLooks(name)) return NameKind.Styling;
  return PASSING.test(name) ? NameKind.Passing : NameKind.Meaningful;
}

function isAboutLooks(name: string): boolean {
  const words = wordsOf(name).filter((word) => LOOK_WORDS.has(word) || !NEUTRAL_WORD.test(word));
  return words.length > 0 && words.every((word) => LOOK_WORDS.has(word)) && !ALSO_A_VALUE.test(name);
}

function moduleStem(name: string): string | undefined {
  const [, stem, hash] = MODULE_NAME.exec(name) ?? [];
  return stem && /[A-Z]|\d[a-z]/.test(hash) && !WORDS_AND_DIGIT.test(hash) ? stem : undefined;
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
  const [, start, hash] = STEM_AND_HASH.exec(name) ?? [];
  const stem = moduleStem(name) ?? (start && !WORDS_AND_DIGIT.test(hash) ? start : undefined);
  return stem && kindOfName(stem) === NameKind.Meaningful ? stem : undefined;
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
