// A value may share its element with other things, as in `$12 <small>Ex tax: $10</small>` or `Fern <i>New</i>`.
import { addToGroup } from '../../base/groups.ts';
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { ANY_NUMBER } from '../../infer/fields/patterns.ts';
import { HAS_CURRENCY } from '../../infer/fields/prices-in-records.ts';
import { FORMER_TEXT, isOtherAmount } from '../../infer/price-words.ts';
import { outlineOf, squeeze } from '../../infer/selectors/outline.ts';
import { stepsFor } from '../../infer/selectors/steps.ts';
import { compileQuery, cssQuery } from '../../query/index.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { type DraftField, fieldOf, valuesOn } from './draft.ts';

const MOST_EXTRAS = 3;
const LONGEST_BADGE = 30;
const BADGE_NAME = /badge|pill|flag|(?:^|[-_,])(?:tag|new|sr-only|clipped)(?:$|[-_,])|visually-?hidden|screen-?reader/i;
const AFTER_DASH = String.raw`[^\s–-].*`;

/** A price field without such things, and as a number. One that has none stays as it is. */
export function priceAlone(page: Document, each: string, field: DraftField): DraftField {
  // In "Fern - $5", the dash is no minus sign.
  if (typeof field !== 'string')
    return valuesOn(page, field, each).some((value) => value[0] === '-') ? { ...field, regex: AFTER_DASH } : field;
  const outline = outlineOf(page.tree);
  const values = valuesOn(page, field, each);
  const extras = firstMatches(page, each, field)
    .filter((price) => page.nodeAt(price).childNodes.some(isBareAmount))
    .flatMap((price) => outline.children(price).filter((id) => outline.length(id) > 0));
  const steps = new Set(extras.map((id) => stepsFor(outline, id)[0].text));
  const keys =
    steps.size > 0 && steps.size <= MOST_EXTRAS
      ? { without: [...steps].join(', ') }
      : values.every(startsWithPrice) && { regex: ANY_NUMBER };
  const trimmed = keys && fieldOf(field, { ...keys, as: 'number' });
  return trimmed && valuesOn(page, trimmed, each).length === values.length ? trimmed : field;
}

const isBareAmount = ({ type, text }: Node) => type === 'text' && /\d/.test(text) && HAS_CURRENCY.test(text);

/** As in "Now $23.99, was $43.99", which is written for screen readers. */
function startsWithPrice(text: string): boolean {
  const [before, after = '', ...rest] = text.split(new RegExp(ANY_NUMBER));
  const isCurrent = HAS_CURRENCY.test(before + after) && !FORMER_TEXT.test(before) && !isOtherAmount(text);
  return isCurrent && (rest.length === 0 || FORMER_TEXT.test(after));
}

/** A title field without the badges, such as "New", that start or end some titles. */
export function titleAlone(page: Document, each: string, field: DraftField): DraftField {
  if (typeof field !== 'string') return field;
  const outline = outlineOf(page.tree);
  const { tree, offsets } = outline;
  const titles = firstMatches(page, each, field).filter((id) => tree.kind(id) === Kind.Element);
  const byStep = new Map<string, { part: number; title: number }[]>();
  for (const title of titles) {
    for (const part of cssQuery('[class]')
      .select(tree, title)
      .filter((id) => outline.length(id) > 0))
      addToGroup(byStep, stepsFor(outline, part)[0].text, { part, title });
  }
  // A search page marks the words that were asked for, which its own title has too.
  const subject = squeeze(
    page
      .css('title, h1')
      .map(({ text }) => text)
      .join(),
  ).toLowerCase();
  const isAtEdge = ({ part, title }: { part: number; title: number }) =>
    outline.length(part) < Math.min(outline.length(title), LONGEST_BADGE) &&
    (offsets[part] === offsets[title]) !== (offsets[tree.end(part)] === offsets[tree.end(title)]);
  const steps = [...byStep].filter(([step, found]) => {
    const texts = new Set(found.map(({ part }) => squeeze(outline.text(part)).toLowerCase()));
    const isConstant = texts.size === 1 && found.length > 1 && found.length < titles.length;
    const isBadge = BADGE_NAME.test(String(outline.classes(found[0].part))) && texts.size <= MOST_EXTRAS;
    const isOwn = titles.flatMap((id) => cssQuery(step).select(tree, id)).length === found.length;
    return (isBadge || (isConstant && !subject.includes([...texts][0]))) && isOwn && found.every(isAtEdge);
  });
  if (steps.length === 0 || steps.length > MOST_EXTRAS) return field;
  const trimmed = fieldOf(field, { without: steps.map(([step]) => step).join(', ') });
  return valuesOn(page, trimmed, each).length === valuesOn(page, field, each).length ? trimmed : field;
}

function firstMatches({ tree }: Document, each: string, selector: string): number[] {
  const records = compileQuery(each).select(tree, ROOT);
  return records.map((record) => compileQuery(selector).first(tree, record)).filter((id) => id !== NONE);
}
