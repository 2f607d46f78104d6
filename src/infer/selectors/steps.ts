// The ways to name one element in CSS. A cost says how likely a way is to stop working: the lower, the better.
import { attributesOf, attributeValue } from '../../tree/attributes.ts';
import { kindOfName, NameKind, stemOf, wordsOf } from './names.ts';
import type { Outline } from './outline.ts';

export interface Candidate {
  text: string;
  cost: number;
  /** How its matches follow from those of a wider candidate. */
  basis?: { wider: Candidate } & (Condition | { attribute: string });
}

/** Holds for a node if the element so many `levels` above it matches the CSS selector `test`. */
export interface Condition {
  test: string;
  levels: number;
  /** Whether any element above that one will do as well. */
  orAbove: boolean;
}

export const POSITION_COST = 4;
const NAME_COSTS: Record<NameKind, number> = {
  [NameKind.Meaningful]: 1.5,
  [NameKind.Styling]: 4.5,
  [NameKind.Passing]: 5,
  [NameKind.Generated]: 9,
};
/** Attributes whose value says what an element is for. */
const ROLE_COSTS: [RegExp, number][] = [
  [/^(?:itemprop|property)$/, 1],
  [/^data-(?:test|testid|test-id|qa|cy|field|automation-id)$/, 1.3],
  [/^(?:name|rel|itemtype)$/, 1.8],
  [/^data-(?:role|type|name|label|component|hook|th)$/, 2.2],
  [/^(?:role|type|slot|aria-label)$/, 3],
];
const ID_STEM_COST = 4.4;
const LONGEST_ROLE = 60;
const MOST_CLASSES = 5;
/** A class of one or two letters says more than a bare tag, unless it is one of many that a minifier has made. */
const SHORT_CLASS_COST = 2.5;
const MOST_BESIDE_SHORT = 2;
/** The first class mostly says what an element is, and the later ones what state it is in. */
const LATER_CLASS_COST = 0.01;
const NAMED_AS_FIELD_BONUS = 0.45;

export function cssIdentifier(name: string): string {
  return name.replace(/^-?\d|^-$|[^\w\u00a1-\uffff-]/g, (found, at: number) => {
    const last = found.charCodeAt(found.length - 1);
    // An escape swallows one space after it, which would be a combinator's.
    const end = at + found.length === name.length ? ' ' : '';
    return /[\d\p{Cc}]/u.test(found)
      ? `${found.slice(0, -1)}\\${last.toString(16).padStart(6, '0')}${end}`
      : `\\${found}`;
  });
}

export function cssString(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&').replace(/[\n\r\f]/g, (end) => `\\${end.charCodeAt(0).toString(16)} `)}"`;
}

export function byCost(one: Candidate, other: Candidate): number {
  return one.cost - other.cost || one.text.length - other.text.length;
}

const knownSteps = new WeakMap<Outline, Map<string, Candidate[]>>();

/** Cheapest first. A class or an id that has a word of `fieldName` is preferred. */
export function stepsFor(outline: Outline, element: number, fieldName = ''): readonly Candidate[] {
  const known = knownSteps.get(outline) ?? new Map<string, Candidate[]>();
  const key = `${element} ${fieldName}`;
  if (!known.has(key)) knownSteps.set(outline, known.set(key, findSteps(outline, element, fieldName)));
  return known.get(key) as Candidate[];
}

function findSteps(outline: Outline, element: number, fieldName: string): Candidate[] {
  const name = outline.name(element);
  const tag = cssIdentifier(name);
  const fieldWords = wordsOf(fieldName);
  const costOf = (word: string) =>
    NAME_COSTS[kindOfName(word)] - (wordsOf(word).some((part) => fieldWords.includes(part)) ? NAMED_AS_FIELD_BONUS : 0);
  const hasFewClasses = outline.classes(element).length <= MOST_BESIDE_SHORT;
  const classCost = (word: string) => (hasFewClasses && /^[a-z]{1,2}$/i.test(word) ? SHORT_CLASS_COST : costOf(word));
  const classes = outline
    .classes(element)
    .map((word, index) => ({
      text: `.${cssIdentifier(word)}`,
      cost: classCost(word) + (index > 0 ? LATER_CLASS_COST : 0),
    }))
    .sort((one, other) => one.cost - other.cost)
    .slice(0, MOST_CLASSES);
  const marks = [...classes, ...attributeMarks(outline, element, costOf)];
  for (const stem of outline.classes(element).map(stemOf)) {
    if (stem) marks.push({ text: `[class*=${cssString(stem)}]`, cost: 2.8 });
  }
  const steps = [{ text: tag, cost: tagCost(name) }];
  for (const { text, cost } of marks) {
    // "meta[name=author]" says more to a reader than "[name=author]".
    const needsTag = text.startsWith('[') && /^(?:meta|link|a|input)$/.test(name);
    if (!needsTag) steps.push({ text, cost });
    steps.push({ text: tag + text, cost: cost + (needsTag ? 0 : 0.3) });
  }
  for (const [index, first] of classes.slice(0, 3).entries()) {
    for (const second of classes.slice(index + 1))
      steps.push({ text: first.text + second.text, cost: second.cost + 1 });
  }
  return steps.sort(byCost);
}

export function positionStep(outline: Outline, element: number): Candidate {
  const position = outline.position(element);
  const text = `${cssIdentifier(outline.name(element))}:nth-of-type(${position})`;
  // A table's columns keep their places better than most siblings do.
  return { text, cost: outline.name(element) === 'td' ? POSITION_COST : POSITION_COST + 2 + Math.min(position, 9) / 5 };
}

function tagCost(name: string): number {
  if (/^(?:h1|title|main)$/.test(name)) return 1.1;
  if (/^(?:h[2-6]|article|time|address|img|table|blockquote|figcaption|cite)$|-/.test(name)) return 2;
  return /^(?:div|span|html|body)$/.test(name) ? 3.5 : 2.6;
}

function attributeMarks(outline: Outline, element: number, costOf: (word: string) => number): Candidate[] {
  const marks: Candidate[] = [];
  for (const [name, id] of attributesOf(outline.tree, element)) {
    const value = attributeValue(outline.tree, id);
    const role = ROLE_COSTS.find(([pattern]) => pattern.test(name));
    if (name === 'id' && value !== '') {
      const cost = isMadeOfText(outline, element, value) ? NAME_COSTS[NameKind.Generated] : costOf(value) - 0.3;
      marks.push({ text: `#${cssIdentifier(value)}`, cost: /\d/.test(value) ? cost + 3 : cost });
      // Forums name the parts of a post by its number: `post_message_1234`.
      const stem = /^[a-z][a-z_-]{4,}(?=\d{3,}$)/i.exec(value)?.[0];
      if (stem) marks.push({ text: `[id^=${cssString(stem)}]`, cost: ID_STEM_COST });
    } else if (role && value !== '' && value.length <= LONGEST_ROLE) {
      const written = /^[a-z][\w-]*$/i.test(value) ? value : cssString(value);
      const isOwn = /\d/.test(value) || (name === 'aria-label' && value.split(' ').length > 2);
      marks.push({ text: `[${name}=${written}]`, cost: isOwn ? role[1] + 6 : role[1] });
    } else if (name === 'href') {
      const start = /^(?:mailto:|tel:|\/[a-z_-]+\/(?=.))/.exec(value)?.[0];
      if (start && !isSlug(outline, element, start)) marks.push({ text: `[href^=${cssString(start)}]`, cost: 2.7 });
    } else if (/^(?:data-[a-z-]+|datetime|itemscope)$/.test(name)) {
      marks.push({ text: `[${name}]`, cost: 3.2 });
    }
  }
  return marks;
}

/** The first folder of `/ann-lee/e/B01` is this page's data, and that of `/author/ann-lee` is the site's. */
function isSlug(outline: Outline, link: number, folder: string): boolean {
  const words = wordsOf(folder);
  const shown = wordsOf(`${outline.text(link)} ${outline.headline}`);
  return folder.startsWith('/') && (words.length > 2 || words.some((word) => shown.includes(word)));
}

/** Many sites give a heading an id that spells its text, which no other page has. */
function isMadeOfText(outline: Outline, element: number, id: string): boolean {
  const spelled = wordsOf(id).join('');
  return outline.length(element) <= 2 * id.length && wordsOf(outline.text(element)).join('').endsWith(spelled);
}
