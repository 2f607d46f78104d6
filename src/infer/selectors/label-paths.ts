// XPath expressions that reach a value from the label beside it.
import { collapseWhitespace } from '../../base/whitespace.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { textContent } from '../../tree/text-content.ts';
import { commonStem, labelForms, singular } from './label-forms.ts';
import { isWordedAsLabel, leadsPair } from './label-rows.ts';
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

const COSTS = {
  namedUnit: 2.2,
  label: 2.4,
  leading: 3,
  bareText: 3,
  trailing: 3.2,
  paired: 3.6,
  unmarked: 4.4,
  heading: 4.6,
  level: 0.4,
  namedAsField: -0.8,
};
const LEVELS = 5;
const LONGEST_LABEL = 40;
/** In letters. */
const LONGEST_COUNT = 12;
const MOST_COUNTS = 12;
/** How many empty siblings, such as spacer cells and line breaks, may stand between a label and its value. */
const MOST_SPACERS = 3;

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
  const stepOf = (id: number) => (id === node && isText ? 'text()[normalize-space()]' : nameTest(outline, id));
  if (!isText && hasNamedUnit(outline, node, hints))
    found.push({
      text: String.raw`${start}${stepOf(node)}[matches(., "^\s*[\d.,]+\s+${unitOf(outline, node)}")]`,
      cost: COSTS.namedUnit,
    });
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
      found.push({
        text: `${start}${nameTest(outline, before[0])}[${label.text}]/following-sibling::${stepOf(id)}[${place}]${below}`,
        cost: label.cost + level * COSTS.level,
      });
    }
    const trailing = isText || outline.length(id) > outline.length(node) ? undefined : labelAfter(outline, id, hints);
    if (trailing)
      found.push({
        text: `${start}${trailing.text}/preceding-sibling::${stepOf(id)}[1]${below}`,
        cost: trailing.cost + level * COSTS.level,
      });
    below = `/${stepOf(id)}${below}`;
  }
  return found;
}

/** The path to all values that stand under the same label as these elements, and before the next label. */
export function labelledRun(
  outline: Outline,
  elements: readonly number[],
  top: number,
  hints: LabelHints,
): (Candidate & { isDoubtful: boolean }) | undefined {
  const { tree } = outline;
  const holder = outline.around(elements);
  if (elements.includes(holder) || !outline.contains(top, holder)) return undefined;
  const start = top === ROOT ? '//' : './/';
  const chain = [elements[0], ...outline.ancestors(elements[0], top)];
  const first = chain.findIndex((id) => tree.parent(id) === holder);
  for (let level = first; level < Math.min(chain.length, first + LEVELS - 1); level++) {
    const [label] = siblingsBefore(outline, level === first ? firstOfRun(outline, chain[level]) : chain[level]);
    if (label === undefined) continue;
    const test = labelTest(outline, label, hints);
    if (test === undefined || headsPart(outline, label, chain[level], hints)) return undefined;
    const [tag, ...steps] = [label, ...chain.slice(0, level + 1).reverse()].map((id) => nameTest(outline, id));
    const cost = test.cost + (level - first) * COSTS.level;
    // Any heading may be that of a part of a list.
    const isDoubtful = isHeadingLabel(outline, label) && bonusFor(outline.text(label), hints) === 0;
    if (level === first && tag === steps[0]) return undefined;
    if (level > first || isOnlyLabel(outline, label, chain[level])) {
      // A single link may stand there without the list around it.
      const inner = level > first && steps.at(-1) === 'a' ? ['/a'] : steps.slice(1);
      const path = [level > first ? `${steps[0]}[1]` : steps[0], ...inner].join('/');
      return { text: `${start}${tag}[${test.text}]/following-sibling::${path}`, cost, isDoubtful };
    }
    const anyLabel = tag === 'text()' ? 'text()[contains(., ":")]' : tag;
    const own = `${steps[0]}[preceding-sibling::${anyLabel}[1][${test.text}]]`;
    return { text: start + [own, ...steps.slice(1)].join('/'), cost, isDoubtful };
  }
  return undefined;
}

/** "For the dough:" heads only a part of the ingredients, and a heading may have further lists under it. */
function headsPart(outline: Outline, label: number, list: number, hints: LabelHints): boolean {
  const text = outline.text(label);
  const isNamed = bonusFor(text, hints) < 0;
  if (!isHeadingLabel(outline, label)) return !isNamed && wordsOf(text).length > 2;
  const next = outline.children(outline.tree.parent(label)).find((id) => id > list && outline.length(id) > 0);
  return (isNamed && wordsOf(text).length > 1) || (next !== undefined && outline.name(next) !== outline.name(label));
}

function isHeadingLabel(outline: Outline, label: number): boolean {
  return outline.tree.kind(label) === Kind.Element && asLabel(outline, label)?.isHeading === true;
}

/** The first of the like siblings that stand together with an element, with only commas or an "and" between. */
function firstOfRun(outline: Outline, element: number): number {
  let first = element;
  for (let id = outline.previous(first); id !== NONE; id = outline.previous(id)) {
    const between = outline.letters.slice(outline.offsets[outline.tree.end(id)], outline.offsets[first]);
    if (outline.name(id) === outline.name(element) && /^[^:：]{0,4}$/.test(between)) first = id;
    else if (outline.length(id) > 1) break;
  }
  return first;
}

/** Whether a label has its parent to itself. Terms share theirs, if not on this page then on another. */
function isOnlyLabel(outline: Outline, label: number, value: number): boolean {
  if (outline.tree.kind(label) === Kind.Text) return outline.text(outline.tree.parent(label)).split(':').length <= 2;
  const others = outline.children(outline.tree.parent(label)).filter((id) => id !== label && outline.length(id) > 1);
  return outline.name(label) !== 'dt' && others.every((id) => id > label && outline.name(id) === outline.name(value));
}

/** The step to the words after a number that say what it counts: `<b>3</b> beds`. */
function labelAfter(outline: Outline, element: number, hints: LabelHints): Candidate | undefined {
  const label = wordsAfter(outline, element);
  if (label === undefined) return undefined;
  const bonus = bonusFor(label.text, hints);
  // Beside other counts, the words tell which this is. Alone, they may be a unit that changes.
  const box = outline.ancestors(element).filter((id) => outline.length(id) > outline.length(element))[1] ?? ROOT;
  const tellsApart = () => {
    const row = outline.samePath(element).filter((id) => outline.contains(box, id));
    const labels = row.length > MOST_COUNTS ? [] : row.flatMap((id) => wordsAfter(outline, id)?.text ?? []);
    return labels.length > 1 && new Set(labels).size === labels.length && !isLabelledBefore(outline, row[0]);
  };
  if (bonus === 0 && !tellsApart()) return undefined;
  const stem = label.text.replace(/\p{L}+$/u, commonStem);
  return {
    text: `${nameTest(outline, label.node)}[starts-with(normalize-space(), ${xpathString(stem)})]`,
    cost: COSTS.trailing + bonus,
  };
}

/** A unit that names the field outlasts a label: that before "320 pages" may be "Paperback" or "Hardcover". */
export function hasNamedUnit(outline: Outline, element: number, hints: LabelHints): boolean {
  return bonusFor(unitOf(outline, element) ?? '', hints) < 0;
}

/** The stem of the unit in an element such as `<li>42,100 miles</li>`. */
export function unitOf(outline: Outline, element: number): string | undefined {
  const text = outline.length(element) <= LONGEST_LABEL ? outline.text(element) : '';
  const unit = /^\d[\d.,]* (\p{Ll}{3,})$/u.exec(text)?.[1];
  return unit && commonStem(unit);
}

function wordsAfter(outline: Outline, element: number): { node: number; text: string } | undefined {
  const { tree } = outline;
  if (outline.length(element) > LONGEST_COUNT || !/\d/.test(outline.text(element))) return undefined;
  let node = tree.nextSibling(element);
  while (node !== NONE && outline.length(node) === 0) node = tree.nextSibling(node);
  if (node === NONE || outline.length(node) > LONGEST_LABEL || isLabelledBefore(outline, element, node))
    return undefined;
  const written = collapseWhitespace(textContent(tree, node));
  const text = /^(\p{L}[\p{L}\p{No} .-]*?)[\s.,|·•/]*$/u.exec(written)?.[1];
  return text !== undefined && isWordedAsLabel(text) ? { node, text } : undefined;
}

/** Where labels and values take turns, and a label comes first, the `next` one is that of the next value. */
function isLabelledBefore(outline: Outline, element: number, next?: number): boolean {
  const parent = outline.tree.parent(element);
  if (outline.offsets[parent] === outline.offsets[element]) return false;
  const text = outline.textNodeAt(outline.offsets[parent]);
  const first = outline.ancestors(text, parent).at(-1) ?? text;
  return (
    !/\d/.test(outline.text(first)) && (next === undefined || nameTest(outline, first) === nameTest(outline, next))
  );
}

/** The child steps through these elements, outermost first. */
export function pathDown(outline: Outline, elements: readonly number[]): string {
  const placeOf = (id: number) => (outline.position(id) > 1 ? `[${outline.position(id)}]` : '');
  return elements.map((id) => `/${nameTest(outline, id)}${placeOf(id)}`).join('');
}

export function nameTest(outline: Outline, node: number): string {
  if (outline.tree.kind(node) === Kind.Text) return 'text()';
  return /^[a-z][\w-]*$/i.test(outline.name(node)) ? outline.name(node) : '*';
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
  const isPlain = marked !== undefined && !marked.isHeading;
  const isPaired = !isPlain && isWordedAsLabel(text) && leadsPair(outline, label, { orScore: true });
  if (!marked && !isUnmarked && !isPaired) return undefined;
  const cost = isPlain ? COSTS.label : isPaired ? COSTS.paired : isUnmarked ? COSTS.unmarked : COSTS.heading;
  const subject = written === text ? '.' : 'normalize-space()';
  return { text: anyForm(text, (form) => `${subject}=${form}`), cost: cost + bonus };
}

function bonusFor(label: string, { name = '' }: LabelHints): number {
  const words = wordsOf(label);
  const isNamed = wordsOf(name).some(
    (word) => word.length > 2 && words.some((one) => one.startsWith(singular(word).slice(0, 5))),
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
