import { legacyEncodings } from '#packages';

/** Beside the controls and all that is not ASCII. */
const ESCAPED_IN_FORMS = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

/** A name or value as `application/x-www-form-urlencoded` has it. */
export function formEscaped(text: string, encoding = 'UTF-8'): string {
  if (encoding === 'UTF-8') return String(new URLSearchParams([['', text]])).slice('='.length);
  return legacyEncodings().percentEncodeAfterEncoding(encoding, text, ESCAPED_IN_FORMS, true);
}
