import { readNumber } from '../../infer/numbers/read.ts';
import { Unreadable, type ValueContext, type ValueType } from '../extension.ts';
import { isLocaleSettled, localeIn } from './locale.ts';

function numberIn(raw: unknown, context: ValueContext, mayBePrice: boolean): number {
  const { locale, isData } = context;
  return readNumber(raw, { locale, isData, likelyLocale: () => localeIn(context) }, mayBePrice);
}

export const number: ValueType = {
  name: 'number',
  read: (raw, context) => numberIn(raw, context, true),
  isSettled: isLocaleSettled,
};

export const integer: ValueType = {
  name: 'integer',
  read(raw, context) {
    const value = numberIn(raw, context, false);
    if (Number.isSafeInteger(value)) return value;
    throw new Unreadable('is not a whole number');
  },
  isSettled: isLocaleSettled,
};
