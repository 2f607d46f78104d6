// XPath expressions that reach a value from the label beside it.
import { collapseWhitespace } from '../../base/whitespace.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { textContent } from '../../tree/text-content.ts';
import { asLabel, leadingLabel } from './labels.ts';
import { wordsOf } from './names.ts';
import type { Outline } from './outline.ts';
import type { Candidate } from './steps.ts';

/** What tells that a text is a label although its markup does not. */
export interface LabelHints {
  /** The field's name. */
  name?: string;
  /** Whether further pages have this text too. */
  isOnOtherPages?(text: string): boolean;
}

const COSTS = { label: 2.4, leading: 3, bareText: 3, unmarked: 4.4, heading: 4.6, level: 0.4, namedAsField: -0.8 };
const LEVELS = 5;
const LONGEST_LABEL = 40;
/** How many empty siblings, such as spacer cells and line breaks, may stand between a label and its value. */
const MOST_SPACERS = 3;
/** Labels that have no other number. */
const UNCOUNTED =
  /(?:ss|us|sis|ity|ed|ing|ght|th|ics)$|^(?:.{1,3}|price|date|stock|phone|name|title|type|code|number|time|year|total|salary|economy|origin|from|born)$/iu;

/** A label as it is, and as it is for one value or for several: "Director:" and "Directors:". */
export function labelForms(label: string): string[] {
  const [, start, word, end] = /^(.*?)([A-Za-z][a-z]+)(\s*[:：]?\s*)$/s.exec(label) ?? [];
  if (word === undefined || /[^\x20-\x7e]$/.test(start) || UNCOUNTED.test(word) || wordsOf(start).length > 1)
    return [label];
  const other = /ies$/.test(word)
    ? word.replace(/ies$/, 'y')
    : /s$/.test(word)
      ? word.slice(0, -1)
      : `${word.replace(/([^aeiou])y$/, '$1ie')}s`;
  return [label, start + other + end];
}

/** For an element or a text. `start` is `//`, or `.//` within a record. */
export function labelCandidates(
  outline: Outline,
  node: number,
  top: number,
  start: string,
  hints: LabelHints = {},
): Candidate[] {
  const { tree } = outline;
  const found: Candidate[] = [];
  const isText = tree.kind(node) === Kind.Text;
  const stepOf = (id: number) =>
    id === node && isText
      ? 'text()[normalize-space()]'
      : /^[a-z][\w-]*$/i.test(outline.name(id))
        ? outline.name(id)
        : '*';
  let below = '';
  for (const [level, id] of [node, ...outline.ancestors(node, top)].slice(0, LEVELS).entries()) {
    const leading =
      tree.kind(id) === Kind.Element && level < (top === ROOT ? 3 : 1) ? leadingLabel(outline, id) : undefined;
    if (leading) {
      const path = `${start}${stepOf(id)}[${anyForm(leading, (form) => `starts-with(normalize-space(), ${form})`)}]`;
      const cost = COSTS.leading + level + bonusFor(leading, hints);
      found.push({ text: path + below, cost }, { text: `(${path})[last()]${below}`, cost: cost + 0.4 });
    }
    const before = siblingsBefore(outline, id);
    const label = before.length === 0 ? undefined : labelTest(outline, before[0], hints);
    if (label) {
      const place =
        1 + before.slice(1).filter((one) => tree.kind(one) === Kind.Element && stepOf(one) === stepOf(id)).length;
      const from = tree.kind(before[0]) === Kind.Text ? 'text()' : stepOf(before[0]);
      found.push({
        text: `${start}${from}[${label.text}]/following-sibling::${stepOf(id)}[${place}]${below}`,
        cost: label.cost + level * COSTS.level,
      });
    }
    below = `/${stepOf(id)}${below}`;
  }
  return found;
}

/** The nearest sibling before a node that has words, and the empty elements between the two. */
function siblingsBefore(outline: Outline, node: number): number[] {
  const { tree } = outline;
  const parent = tree.parent(node);
  // A colon may stand between a label and its value.
  let offset = outline.offsets[node] - 1;
  if (/[:：]/.test(outline.letters[offset] ?? '') && outline.length(outline.textNodeAt(offset)) === 1) offset--;
  if (offset < outline.offsets[parent]) return [];
  const text = outline.textNodeAt(offset);
  const siblings = [outline.ancestors(text, parent).at(-1) ?? text];
  for (let id = tree.nextSibling(siblings[0]); id !== node && id !== NONE; id = tree.nextSibling(id)) {
    if (tree.kind(id) === Kind.Element && siblings.push(id) > MOST_SPACERS + 1) return [];
  }
  return siblings;
}

/** The XPath predicate that finds a label, if this is one. */
function labelTest(outline: Outline, label: number, hints: LabelHints): Candidate | undefined {
  const { tree } = outline;
  const isText = tree.kind(label) === Kind.Text;
  if (!isText && outline.length(label) > LONGEST_LABEL) return undefined;
  const written = textContent(tree, label);
  const text = collapseWhitespace(written);
  const bonus = bonusFor(text, hints);
  if (isText) {
    const words = /(?:^|[^\p{L} ]) ?(\p{L}[\p{L} -]{1,24}[:：])\s*$|^\W*((?:\p{L}+ )?[Bb]y)\s*$/u.exec(text);
    const own = words?.[1] ?? words?.[2];
    if (own === undefined) return undefined;
    const test = words?.[1] ? anyForm(own, (form) => `contains(., ${form})`) : `normalize-space()=${xpathString(text)}`;
    return { text: test, cost: COSTS.bareText + bonus };
  }
  const marked = asLabel(outline, label);
  const isWorded = /\p{L}{2}/u.test(text) && !/\d/.test(text);
  const isUnmarked = isWorded && ((bonus < 0 && wordsOf(text).length <= 3) || hints.isOnOtherPages?.(text));
  if (!marked && !isUnmarked) return undefined;
  const cost = marked && !marked.isHeading ? COSTS.label : isUnmarked ? COSTS.unmarked : COSTS.heading;
  const subject = written === text ? '.' : 'normalize-space()';
  return { text: anyForm(text, (form) => `${subject}=${form}`), cost: cost + bonus };
}

function bonusFor(label: string, { name = '' }: LabelHints): number {
  const words = wordsOf(label);
  const isNamed = wordsOf(name).some(
    (word) => word.length > 2 && words.some((one) => one.startsWith(word.slice(0, 5))),
  );
  return isNamed ? COSTS.namedAsField : 0;
}

function anyForm(label: string, test: (form: string) => string): string {
  return labelForms(label).map(xpathString).map(test).join(' or ');
}

export function xpathString(text: string): string {
  if (!text.includes('"')) return `"${text}"`;
  return text.includes("'") ? `concat("${text.replaceAll('"', `", '"', "`)}")` : `'${text}'`;
}
