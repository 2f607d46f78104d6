import { Unreadable, type ValueType } from '../extension.ts';

const TRUE =
  /^(?:true|yes|y|on|1|ja|oui|s[ií]|sì|sim|tak|kyllä|ano|áno|igen|evet|da|ya|có|да|так|ναι|نعم|כן|예|はい|是|[✓✔✅]\ufe0f?|https?:\/\/schema\.org\/true)$/u;
const FALSE =
  /^(?:false|no|n|off|0|nein|nee|nej|nei|non|não|nie|ei|ne|nem|nu|hay[ıi]r|tidak|không|нет|не|ні|όχι|لا|לא|아니[요오]|いいえ|否|[✗✘✕✖❌]\ufe0f?|https?:\/\/schema\.org\/false)$/u;

export const boolean: ValueType = {
  name: 'boolean',
  read(raw) {
    const word = typeof raw === 'object' ? '' : String(raw).trim().toLowerCase().replace(/[.!]$/, '');
    if (TRUE.test(word) || FALSE.test(word)) return TRUE.test(word);
    throw new Unreadable('is neither true nor false');
  },
  isSettled: () => true,
};
