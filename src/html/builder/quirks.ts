// https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode
import { asciiLowerCase } from '../../base/strings.ts';
import type { DoctypeToken } from '../tokenizer/doctype.ts';

const QUIRKY_SYSTEM_ID = 'http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd';
const QUIRKY_PUBLIC_IDS = ['-//w3o//dtd w3 html strict 3.0//en//', '-/w3c/dtd html 4.0 transitional/en', 'html'];
const QUIRKY_WITHOUT_SYSTEM_ID = ['-//w3c//dtd html 4.01 frameset//', '-//w3c//dtd html 4.01 transitional//'];

/** The beginnings of quirky public identifiers, as `<owner>//dtd <name>//`. */
const QUIRKY_DTDS = {
  '+//silmaril': ['html pro v0r11 19970101'],
  '-//as': ['html 3.0 aswedit + extensions'],
  '-//advasoft ltd': ['html 3.0 aswedit + extensions'],
  '-//ietf': [
    ...['', ' level 1', ' level 2', ' strict', ' strict level 1', ' strict level 2'].map((rest) => `html 2.0${rest}`),
    ...['2.1e', '3', '3.0', '3.2', '3.2 final'].map((version) => `html ${version}`),
    ...['', ' level 0', ' level 1', ' level 2', ' level 3'].flatMap((level) => [`html${level}`, `html strict${level}`]),
  ],
  '-//metrius': ['metrius presentational'],
  '-//microsoft': ['2.0', '3.0'].flatMap((version) =>
    ['html', 'html strict', 'tables'].map((kind) => `internet explorer ${version} ${kind}`),
  ),
  '-//netscape comm. corp.': ['html', 'strict html'],
  "-//o'reilly and associates": ['html 2.0', 'html extended 1.0', 'html extended relaxed 1.0'],
  '-//sq': ['html 2.0 hotmetal + extensions'],
  '-//softquad software': ['hotmetal pro 6.0::19990601::extensions to html 4.0'],
  '-//softquad': ['hotmetal pro 4.0::19971010::extensions to html 4.0'],
  '-//spyglass': ['html 2.0 extended'],
  '-//sun microsystems corp.': ['hotjava html', 'hotjava strict html'],
  '-//w3c': [
    ...['3 1995-03-24', '3.2 draft', '3.2 final', '3.2', '3.2s draft'].map((version) => `html ${version}`),
    ...['4.0 frameset', '4.0 transitional'].map((version) => `html ${version}`),
    ...['19960712', '970421'].map((date) => `html experimental ${date}`),
    'w3 html',
  ],
  '-//w3o': ['w3 html 3.0'],
  '-//webtechs': ['mozilla html 2.0', 'mozilla html'],
};

const QUIRKY_PREFIXES = new Set(
  Object.entries(QUIRKY_DTDS).flatMap(([owner, names]) => names.map((name) => `${owner}//dtd ${name}//`)),
);

/** Limited quirks mode changes neither the tree nor selectors, so it counts as no quirks. */
export function isQuirky(doctype: DoctypeToken): boolean {
  if (doctype.forceQuirks || doctype.name !== 'html') return true;
  if (doctype.publicId === null && doctype.systemId === null) return false;
  const publicId = asciiLowerCase(doctype.publicId ?? '');
  const systemId = asciiLowerCase(doctype.systemId ?? '');
  const prefix = /^(?:.*?\/\/){3}/.exec(publicId.slice(0, 100))?.[0] ?? '';
  return (
    systemId === QUIRKY_SYSTEM_ID ||
    QUIRKY_PUBLIC_IDS.includes(publicId) ||
    QUIRKY_PREFIXES.has(prefix) ||
    (systemId === '' && QUIRKY_WITHOUT_SYSTEM_ID.includes(prefix))
  );
}
