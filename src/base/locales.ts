import { memoize } from './memoize.ts';

/** The usual form of a language tag. There is none for an unknown one, which `Intl` would take for the machine's. */
export const knownLocale = memoize((tag): string | undefined => {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag.trim().replaceAll('_', '-'))[0];
  } catch {
    return undefined;
  }
});
