// What marks an item of a list as an advert: a class, an attribute, a link's `rel` or a label.
import { attributesOf, attributeValue } from '../../tree/attributes.ts';
import { Kind } from '../../tree/layout.ts';
import { textContent } from '../../tree/text-content.ts';
import { wordsOf } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { cssIdentifier, cssString, stepsFor } from '../selectors/steps.ts';

const NAME = /^(?:ads?|advert\w*|adsbygoogle|adslot|sponsor(?:ed)?|promoted|anzeige|werbung)$/;
const LABEL = new RegExp(
  `^[[(]?(?:${`ads? ad.(?:by|from)\\b.* advert(?:isement|orial)? sponsored(?:.(?:post|content|product|link|listing|by.*))? promoted paid.(?:content|post)
    partner.content anzeige gesponsert werbung promocionado
    sponsorisée? publicité patrocinado publicidad anuncio anúncio sponsorizzato gesponsord advertentie sponsrad annons reklama?
    sponsorowane sponsorlu реклама 広告 スポンサー pr 广告 광고`
    .split(/\s+/)
    .join('|')})[\\]):]?$`,
  'i',
);
const BADGE = /sponsored|promoted|badge|label|tag|flag|marker/i;
const LONGEST_LABEL = 32;
/** In nodes and attributes. */
const MOST_SCANNED = 600;
const knownMarks = new WeakMap<Outline, Map<number, string[]>>();

/** CSS tests that hold for this item because it is an advert, the best first. */
export function advertMarks(outline: Outline, item: number): readonly string[] {
  const known = knownMarks.get(outline) ?? new Map<number, string[]>();
  if (!known.has(item)) knownMarks.set(outline, known.set(item, findMarks(outline, item)));
  return known.get(item) as string[];
}

/** The items that nothing marks as adverts. */
export function withoutAdverts(outline: Outline, all: number[]): number[] {
  const marks = all.map((id) => advertMarks(outline, id));
  // On a page of small ads, all records are marked.
  const counts = new Map<string, number>();
  for (const mark of marks.flatMap((own) => [...new Set(own)])) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  const organic = all.filter((_, index) => marks[index].every((mark) => (counts.get(mark) ?? 0) > all.length / 2));
  return organic.length >= all.length / 2 ? organic : all;
}

function findMarks(outline: Outline, item: number): string[] {
  const { tree } = outline;
  const marks: string[] = [];
  for (let id = item; id < Math.min(tree.end(item), item + MOST_SCANNED); id++) {
    if (tree.kind(id) !== Kind.Element) continue;
    // An advert may also stand within a post, which is none for that.
    const isWhole = outline.length(id) > outline.length(item) / 2;
    const own = namedMarks(outline, id).filter((mark) => isWhole || id === item || BADGE.test(mark));
    if (id !== item && isLabel(outline, id)) {
      const [{ text: step }] = stepsFor(outline, id);
      own.push(`${step}:contains(${cssString(labelStart(textContent(tree, id)))})`);
    }
    marks.push(...own.map((test) => (id === item ? test : `:has(${test})`)));
  }
  return marks;
}

function namedMarks(outline: Outline, element: number): string[] {
  const { tree } = outline;
  const isNamed = (name: string) => /ad|spons|promot|anz|werb/i.test(name) && isAdvertName(name);
  const marks = outline
    .classes(element)
    .filter(isNamed)
    .map((name) => `.${cssIdentifier(name)}`);
  for (const [name, id] of attributesOf(tree, element)) {
    if (name !== 'rel' && name !== 'aria-label' && !name.startsWith('data-')) continue;
    const value = attributeValue(tree, id);
    if (name === 'rel' && /\bsponsored\b/.test(value)) marks.push('[rel~=sponsored]');
    else if (value.length > LONGEST_LABEL) continue;
    else if (isNamed(name) && !/^(?:false|0|no)$/i.test(value))
      marks.push(`[${cssIdentifier(name)}${/^(?:true|1|yes)$/i.test(value) ? `=${cssString(value)}` : ''}]`);
    else if (/^[a-z_-]+$/i.test(value) && isNamed(value)) marks.push(`[${cssIdentifier(name)}=${cssString(value)}]`);
  }
  return marks;
}

function isAdvertName(name: string): boolean {
  const words = wordsOf(name);
  return words.some((word) => NAME.test(word)) && !words.some((word) => /^(?:no|non|not|free)$/.test(word));
}

function isLabel(outline: Outline, element: number): boolean {
  const length = outline.length(element);
  const isInnermost = () => outline.children(element).every((id) => outline.length(id) < length);
  return length > 0 && length <= LONGEST_LABEL && LABEL.test(outline.text(element)) && isInnermost();
}

/** "Sponsored by Acme" will name another sponsor tomorrow. */
function labelStart(text: string): string {
  return /^\s*(ad (?:by|from)|\S*)/i.exec(text)?.[1] ?? '';
}
