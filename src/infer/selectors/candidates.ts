import { isXPath } from '../../query/index.ts';
import { attributeName } from '../../tree/attributes.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { readableText } from '../../tree/readable-text.ts';
import { textContent } from '../../tree/text-content.ts';
import { LONGEST_RUN, runUpTo, siblingHolding } from '../lists/sibling-records.ts';
import { markedSteps } from './inner-marks.ts';
import { type LabelHints, labelCandidates, nameTest, pathDown, xpathString } from './label-paths.ts';
import { type Outline, squeeze } from './outline.ts';
import { byCost, type Candidate, cssIdentifier, cssString, POSITION_COST, positionStep, stepsFor } from './steps.ts';

type Combinator = ' ' | ' > ' | ' + ' | ' + * ';

const OWN_STEPS = 8;
const ANCHOR_STEPS = 3;
const ANCHOR_LEVELS = 10;
/** An anchor narrows a selector, so it costs less than the same step does at the end. */
const ANCHOR_SHARE = 0.6;
/** The parser nests no deeper, and a selector may be no longer. */
const LONGEST_PATH = 500;
const LONGEST_SCANNED_LIST = 500;
const HEADING = /^[\p{L} :]{3,30}$/u;
const HEADING_COST = 5;
const FROM_CHILD_COST = 3;
/** A label costs less than the next sibling, and a mere word less than the one after that. */
const [OPENING_LABEL_COST, OPENING_WORD_COST] = [0.9, 2];
/** As much as a bare tag. */
const WITHIN_SIBLING_COST = 2.6;
/** In letters. */
const LONGEST_LABELLED = 400;
/** The share of records that must have a label, or a first word, for that to be the template's. */
const [LEAST_LABELLED, LEAST_WORDED] = [0.5, 0.9];
/** For a field whose tag differs from record to record. */
const ANY_CHILD: Candidate = { text: '*', cost: 12 };

/** Selectors that match a node from a scope, and perhaps other nodes too. Cheapest first. */
export function candidatesFor(
  outline: Outline,
  node: number,
  scope: number,
  fieldName?: string,
  isOnOtherPages?: LabelHints['isOnOtherPages'],
): Candidate[] {
  const element = outline.elementOf(node);
  const seen = new Set<string>();
  const found = elementCandidates(outline, element, scope, { name: fieldName, isOnOtherPages })
    .sort(byCost)
    .filter(({ text }) => !seen.has(text) && seen.add(text));
  if (outline.tree.kind(node) !== Kind.Attribute) return found;
  const name = attributeName(outline.tree, node);
  if (!/^[a-z][\w-]*$/i.test(name)) {
    const inCss = found.flatMap(({ text, cost }) =>
      text === '.' ? [{ text: ':scope', cost }] : isXPath(text) ? [] : [{ text, cost }],
    );
    return inCss.map(({ text, cost }) => ({ text: `${text}::attr(${cssIdentifier(name)})`, cost }));
  }
  const withAttribute = (text: string) =>
    text === '.' ? `@${name}` : isXPath(text) ? `${text}/@${name}` : `${text}::attr(${name})`;
  return found.map((wider) => ({
    text: withAttribute(wider.text),
    cost: wider.cost,
    basis: { wider, attribute: name },
  }));
}

/** Adds selectors that go by the heading of an element's section, if its text, without spaces, will last. */
export function withHeadings(
  outline: Outline,
  node: number,
  found: Candidate[],
  isLasting: (heading: string) => boolean,
): Candidate[] {
  const own = found.filter(({ text }) => !isXPath(text) && !/[ :]/.test(text) && text !== '.').slice(0, OWN_STEPS);
  const headed = outline
    .ancestors(node)
    .slice(0, ANCHOR_LEVELS)
    .flatMap((section) => {
      const [heading] = outline.children(section);
      const text =
        /^h[2-6]$/.test(outline.name(heading)) && !outline.contains(heading, node)
          ? textContent(outline.tree, heading).trim()
          : '';
      if (!HEADING.test(text) || !isLasting(squeeze(text))) return [];
      const anchor = `${cssIdentifier(outline.name(section))}:has(> ${outline.name(heading)}:contains(${cssString(text)}))`;
      return own.map((step) => anchored({ text: anchor, cost: HEADING_COST }, ' ', step, 0));
    });
  return [...found, ...headed];
}

function elementCandidates(outline: Outline, element: number, scope: number, hints: LabelHints): Candidate[] {
  const fieldName = hints.name;
  if (element === scope) return [{ text: '.', cost: 0 }];
  if (!outline.contains(scope, element)) return besideScope(outline, element, scope, fieldName);
  const ancestors = outline.ancestors(element, scope);
  const steps = stepsFor(outline, element, fieldName);
  const tag = steps.filter(({ text }) => text === cssIdentifier(outline.name(element)));
  const own = [...new Set([...steps.slice(0, OWN_STEPS), ...tag]), positionStep(outline, element)];
  const found = [...own, ...labelCandidates(outline, element, scope, scope === ROOT ? '//' : './/', hints)];
  const marked = markedSteps(outline, element);
  found.push(...marked);
  const anchorsAt = (id: number) => stepsFor(outline, id, fieldName).slice(0, ANCHOR_STEPS);
  const add = (anchors: Candidate[], joint: Combinator, rests: Candidate[], extra: number) => {
    const joined: Candidate[] = [];
    for (const anchor of anchors) {
      for (const rest of rests) joined.push(anchored(anchor, joint, rest, extra));
    }
    found.push(...joined);
    return joined.sort(byCost);
  };

  // The steps from each ancestor down to the element, by child combinators alone.
  let chains = own;
  for (const [level, ancestor] of ancestors.slice(0, ANCHOR_LEVELS).entries()) {
    const anchors = anchorsAt(ancestor);
    add(anchors, ' ', own, level / 20);
    add(
      anchors,
      ' ',
      marked.filter(({ text }) => !text.includes(' + ')),
      level / 20,
    );
    if (level > 1) add(anchors, ' ', chains.slice(0, 2), 0.3);
    const placed = add([asPosition(positionStep(outline, ancestor))], ' > ', chains.slice(0, 3), 0.2);
    const plain = add(anchors, ' > ', level === 0 ? own : chains, 0.2);
    const counted = plain.filter(({ text }) => text.includes(':nth-'));
    chains = [...new Set([...plain.slice(0, 3), ...counted.slice(0, 1), ...placed.slice(0, 1)])];
    const before = outline.previous(ancestor);
    if (level < 2 && before !== NONE) add(anchorsAt(before), ' + * ', own.slice(0, 2), 2.5);
  }
  if (outline.previous(element) !== NONE) add(anchorsAt(outline.previous(element)), ' + ', own.slice(0, 3), 1.5);
  if (scope !== ROOT && ancestors.length === 0)
    found.push(...[...own, ANY_CHILD].map(({ text, cost }) => ({ text: `> ${text}`, cost: cost + 0.5 })));
  // Nested records have the same markup, and only the record's own child leads to its own value.
  if (scope !== ROOT && ancestors.length > 0)
    for (const anchor of anchorsAt(ancestors[ancestors.length - 1]).slice(0, 2))
      for (const step of own.slice(0, 2))
        found.push({ text: `> ${anchor.text} ${step.text}`, cost: anchor.cost + step.cost + FROM_CHILD_COST });
  if (ancestors.length < LONGEST_PATH) found.push(wholePath(outline, [...ancestors.reverse(), element], scope));
  return found;
}

/** `rest` is one step, or a chain of child steps. */
function anchored(anchor: Candidate, joint: Combinator, rest: Candidate, extraCost: number): Candidate {
  const top = rest.basis && 'levels' in rest.basis ? rest.basis.levels : 0;
  return {
    text: anchor.text + joint + rest.text,
    cost: anchor.cost * ANCHOR_SHARE + rest.cost + extraCost,
    basis: {
      wider: rest,
      test: joint.includes('+') ? `${anchor.text} + *` : anchor.text,
      levels: joint === ' + ' ? top : top + 1,
      orAbove: joint === ' ' || joint === ' + * ',
    },
  };
}

/** A position is as brittle in an anchor as anywhere. */
function asPosition({ text, cost }: Candidate): Candidate {
  return { text, cost: cost / ANCHOR_SHARE };
}

/** The last resort, which matches one element only. */
function wholePath(outline: Outline, path: number[], scope: number): Candidate {
  const steps = path.map((id) =>
    /^(?:html|body)$/.test(outline.name(id)) ? outline.name(id) : positionStep(outline, id).text,
  );
  return { text: (scope === ROOT ? '' : '> ') + steps.join(' > '), cost: POSITION_COST * (path.length + 3) };
}

/** A paragraph that only some records have shifts the others, which are then known by their labels or their first word. */
function byOpeningWords(outline: Outline, element: number, sibling: number, scope: number): Candidate[] {
  const [tag, next] = [sibling, scope].map((id) => nameTest(outline, id));
  if (tag === next || outline.length(sibling) > LONGEST_LABELLED) return [];
  const lines = readableText(outline.tree, sibling).split('\n');
  const labels = lines.flatMap((line) => /^\p{L}[\p{L} ]{0,30}[:：](?!\/\/)/u.exec(line)?.[0] ?? []);
  const marks = labels.length > 0 ? labels : (/^\p{L}{4,}(?= )/u.exec(lines[0]) ?? []);
  const [heads, siblings] = [scope, sibling].map((id) => outline.samePath(id));
  const texts = siblings.map((id) => outline.lettersOf(id));
  const countOf = (mark: string) =>
    texts.filter((text) => (labels.length > 0 ? text.includes(squeeze(mark)) : text.startsWith(mark))).length;
  const least = Math.max(2, heads.length * (labels.length > 0 ? LEAST_LABELLED : LEAST_WORDED));
  const tests = marks
    .filter((mark) => countOf(mark) >= least && countOf(mark) <= heads.length)
    .map((mark) => `contains(., ${xpathString(mark)})`);
  if (tests.length === 0) return [];
  // This stops at the next record, whereas `~` looks at all later siblings.
  const path = `./following-sibling::*[self::${next} or ${tests.join(' or ')}][1][self::${tag}]`;
  const below = element === sibling ? [] : [element, ...outline.ancestors(element, sibling)].reverse();
  const cost =
    (labels.length > 0 ? OPENING_LABEL_COST : OPENING_WORD_COST) + (below.length > 0 ? WITHIN_SIBLING_COST : 0);
  return [{ text: path + pathDown(outline, below), cost }];
}

/** Some records go on in the next siblings: the <dd>s after a <dt>, or a second row. */
function besideScope(outline: Outline, element: number, scope: number, fieldName?: string): Candidate[] {
  const sibling = siblingHolding(outline, scope, element);
  if (sibling === undefined) return [];
  const tagOf = (id: number) => cssIdentifier(outline.name(id));
  const run = runUpTo(outline, scope, sibling);
  const steps = stepsFor(outline, sibling, fieldName).slice(0, ANCHOR_STEPS);
  const starts: Candidate[] = [];
  if (run) {
    const before = run
      .slice(0, -1)
      .map((id) => `+ ${tagOf(id)} `)
      .join('');
    const cost = run.length === 1 ? 1 : 2 + run.length;
    starts.push(
      { text: `${before}+ ${tagOf(sibling)}`, cost },
      ...steps.map(({ text }) => ({ text: `${before}+ ${text}`, cost: cost + 0.5 })),
    );
  }
  // Any later sibling, up to the next record. That looks at all later ones, which a very long list has no time for.
  const isLong = outline.samePath(scope).length > LONGEST_SCANNED_LIST;
  for (const next of isLong
    ? []
    : [
        tagOf(scope),
        ...stepsFor(outline, scope)
          .slice(0, 2)
          .map(({ text }) => text),
      ]) {
    for (const { text, cost } of [...steps, { text: tagOf(sibling), cost: 2.6 }])
      starts.push({ text: `~ ${text}:not(:scope ~ ${next} ~ *)`, cost: 1.5 + cost });
  }
  const within = elementCandidates(outline, element, sibling, { name: fieldName }).filter(
    ({ text }) => text === '.' || !isXPath(text),
  );
  const chains = Array.from({ length: 2 * LONGEST_RUN }, (_, count) => `+ ${tagOf(sibling)} `.repeat(count + 1).trim());
  const isBareRun = isLong && element === sibling && tagOf(sibling) !== tagOf(scope);
  if (isBareRun) starts.push({ text: chains.join(', '), cost: 5 });
  const placed = starts.flatMap((start, index) =>
    within
      .sort(byCost)
      .slice(0, index === 0 ? undefined : OWN_STEPS)
      .map(({ text, cost }) => ({
        text: text === '.' ? start.text : `${start.text} ${text}`,
        cost: cost + start.cost,
      })),
  );
  return [...placed, ...byOpeningWords(outline, element, sibling, scope)];
}
