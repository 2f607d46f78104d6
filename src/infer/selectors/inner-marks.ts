// Like items in a line of facts are told apart by what they hold: an icon, a unit, or a few words in bold.
import { cssQuery } from '../../query/index.ts';
import { NONE } from '../../tree/layout.ts';
import { unitOf } from './label-paths.ts';
import { isWordedAsLabel } from './label-rows.ts';
import type { Outline } from './outline.ts';
import { type Candidate, cssIdentifier, cssString } from './steps.ts';

const MARK_COST = 3.4;
/** In letters. */
const LONGEST_FACT = 120;
const MOST_FACTS = 12;
const ICON_CLASS = /^(?:fa|bi|mdi|ti|ri|la|lucide|glyphicon)-|icon/i;
/** Such an icon shows a value, or where a link leads. */
const NO_LABEL = /star|flag|arrow|chevron|check|times|cross/i;

/** Steps to an element, by a mark that none of its like siblings has. */
export function markedSteps(outline: Outline, element: number): Candidate[] {
  if (outline.length(element) === 0 || outline.length(element) > LONGEST_FACT) return [];
  const tag = cssIdentifier(outline.name(element));
  const before = outline.previous(element);
  const steps = [
    ...iconsOf(outline, outline.children(element)[0] ?? NONE).map((icon) => `${tag}:has(${icon})`),
    ...wordsIn(outline, element).map((words) => `${tag}:contains(${cssString(words)})`),
    ...iconsOf(outline, before).map((icon) => `${icon.startsWith('.') ? icon : `:has(> ${icon})`} + ${tag}`),
  ];
  if (steps.length === 0) return [];
  const parent = outline.tree.parent(element);
  const box = outline.length(parent) > outline.length(element) ? parent : outline.tree.parent(parent);
  const alike = box === NONE ? [] : outline.samePath(element).filter((id) => outline.contains(box, id));
  if (alike.length < 2 || alike.length > MOST_FACTS) return [];
  return steps
    .filter((step) => alike.every((id) => cssQuery(step).matches(outline.tree, id) === (id === element)))
    .map((text) => ({ text, cost: MARK_COST }));
}

function iconsOf(outline: Outline, element: number): string[] {
  if (element === NONE || outline.length(element) > 0) return [];
  const classes = outline.classes(element).filter((name) => ICON_CLASS.test(name));
  const sprites = cssQuery('use::attr(href)')
    .select(outline.tree, element)
    .flatMap((id) => /#.+/.exec(outline.text(id))?.[0] ?? []);
  return [
    ...classes.map((name) => `.${cssIdentifier(name)}`),
    ...sprites.map((name) => `use[href$=${cssString(name)}]`),
  ].filter((icon) => !NO_LABEL.test(icon));
}

/** The unit of "42,100 miles", or the label of "<b>Closing date</b> – 3 May". */
function wordsIn(outline: Outline, element: number): string[] {
  const text = outline.text(element);
  const unit = unitOf(outline, element);
  if (unit !== undefined) return [unit];
  const [first] = outline.children(element);
  const label = first !== undefined && /^(?:b|strong)$/.test(outline.name(first)) ? outline.text(first) : '';
  return isWordedAsLabel(label) && text.startsWith(label) && /^ [-–—] /.test(text.slice(label.length)) ? [label] : [];
}
