import type { Document } from '../../dom/document.ts';
import type { ValueContext } from '../extension.ts';
import type { PageReader } from '../page.ts';
import { remembered } from './remembered.ts';

/** The usual form of a language tag. There is none for an unknown one, which `Intl` would take for the machine's. */
export const knownLocale = remembered((tag): string | undefined => {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag.trim().replaceAll('_', '-'))[0];
  } catch {
    return undefined;
  }
});

function languageOf(document: Document): string | null {
  return document.children[0]?.attr('lang') ?? null;
}

function pageLocale({ document }: PageReader): string | undefined {
  const tag =
    languageOf(document) ??
    document.children[0]?.attr('xml:lang') ??
    document.css('meta[http-equiv=content-language i]')[0]?.attr('content');
  return tag ? knownLocale(tag) : undefined;
}

export function localeIn({ locale, page }: ValueContext): string | undefined {
  return locale ?? page.once(pageLocale);
}

/** A later `<html>` tag can add a `lang`, but not change one. */
export function isLocaleSettled(_: unknown, { locale, page }: ValueContext): boolean {
  return locale !== undefined || languageOf(page.document) !== null;
}

/** Writes the digits of any script as 0 to 9. Unicode keeps each set of ten in order. */
function asciiDigits(text: string): string {
  return text.replace(/[^\P{Nd}0-9]/gu, (digit) => {
    const code = digit.codePointAt(0) as number;
    let zero = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((code - zero) % 10);
  });
}

const FULL_WIDTH = /[\uff01-\uff5e]/g;
const FULL_WIDTH_OFFSET = 0xfee0;

/** The text with plain digits, punctuation and spaces, and without marks of direction. */
export function plainText(text: string): string {
  if (!/[^ -~£€]/.test(text)) return text;
  const narrow = text.replace(FULL_WIDTH, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET));
  return asciiDigits(narrow.replace(/\p{Cf}/gu, '').replace(/\s+/g, ' '));
}
