import { knownLocale } from '../../base/locales.ts';
import type { Document } from '../../dom/document.ts';
import type { ValueContext } from '../extension.ts';
import type { PageReader } from '../page.ts';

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
