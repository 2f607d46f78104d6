import { labelToName } from '@exodus/bytes/encoding-lite.js';
import { rankEncodings } from '#platform';
import { latin1Bytes, latin1Text } from './bytes.ts';

const DEFAULT = 'windows-1252';
/** The detector counts markup as English, so it is shown only the runs of text that have a byte beyond ASCII. */
const TEXT_RUN = /[^<>"\n]+/g;
const LONGEST_SAMPLE = 4096;
/** What is neither ASCII nor a mark such as © or a curly quote in windows-1252. Fewer than four tell nothing. */
const FOUR_LETTERS = /^(?:[\0-\x80\x85\x91-\x97\x99\xa0-\xbf]*[^\0-\x80\x85\x91-\x97\x99\xa0-\xbf]){4}/;
/** How far the detector's confidence, of 100, must be above that in the default. Latin alphabets score much alike. */
const LEAST_LEAD = 6;
/** Pages are not in these without saying so. */
const UNLIKELY = /^(?:UTF-16|replacement|windows-1258)/;

/** The encoding of a page that declares none and is not valid UTF-8. */
export function detectEncoding(bytes: Uint8Array): string {
  const runs = latin1Text(bytes).match(TEXT_RUN) ?? [];
  const sample = runs
    .filter((run) => /[\x80-\xff]/.test(run))
    .join(' ')
    .slice(0, LONGEST_SAMPLE);
  if (!FOUR_LETTERS.test(sample)) return DEFAULT;
  const ranked = rankEncodings(latin1Bytes(sample))
    .map(({ name, confidence }) => ({ name: labelToName(name) ?? 'replacement', confidence }))
    .filter(({ name }) => !UNLIKELY.test(name));
  const ofDefault = ranked.find(({ name }) => name === DEFAULT)?.confidence ?? 0;
  return ranked.length > 0 && ranked[0].confidence >= ofDefault + LEAST_LEAD ? ranked[0].name : DEFAULT;
}
