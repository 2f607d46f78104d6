import { compileQuery, isXPath, type Query } from '../../query/index.ts';
import { chain } from '../chain.ts';
import { composed } from '../decomposed-text.ts';
import type { FieldParser, Vocabulary } from '../extension.ts';
import { compiled } from '../parsers/selectors.ts';
import type { Choice, Rule } from '../plan.ts';
import { TAKE_NAMES, TAKES, type Take, takeVerbatim } from '../take.ts';
import { takingWithout } from '../without.ts';
import type { Entry } from './entry.ts';
import { fieldKeyHint, takeHint } from './hints.ts';

/** What the enclosing parts of a recipe pass down. */
export interface Surroundings extends Vocabulary {
  /** Whether the scope is a node or the page, rather than text or data. */
  inNode: boolean;
  locale: string | undefined;
}

const MOST_CHOICES = 1000;

export function ruleKeys({ parsers }: Vocabulary): string[] {
  return [...parsers.keys(), 'any', 'take', 'without'];
}

/** A bare string, a map of rule keys, or a list of such fallbacks. */
export function translateChoices(entry: Entry, around: Surroundings, take = TAKES.text): Choice[] {
  return entry.items().flatMap((item) => {
    if (item.isMap) return choicesOfKeys(item, item.entries('a rule', ruleKeys(around), fieldKeyHint), around, take);
    const text = item.string('a selector, or keys such as { css: h3 }');
    const name = text.startsWith('$') ? 'path' : isXPath(text) ? 'xpath' : 'css';
    return choicesOfKeys(item, new Map([[name, item]]), around, take);
  });
}

/** The rule keys of a map. Each parser works on what the one before found: a selector first, then in written order. */
export function choicesOfKeys(owner: Entry, keys: Map<string, Entry>, around: Surroundings, outerTake: Take): Choice[] {
  const takeName = keys.get('take')?.oneOf(TAKE_NAMES, takeHint);
  const whole = takeName ? TAKES[takeName] : keys.has('path') ? takeVerbatim : outerTake;
  const without = keys.get('without');
  const take = without ? takingWithout(whole, without.items().flatMap(nodeQueries)) : whole;
  const rank = ({ name, reads = 'text' }: FieldParser) => (reads === 'text' ? 2 : /^(?:css|xpath)$/.test(name) ? 0 : 1);
  const parsers = [...keys.keys()].flatMap((key) => around.parsers.get(key) ?? []).sort((a, b) => rank(a) - rank(b));
  const any = keys.get('any');
  let choices = any && translateChoices(any, around, take);
  for (const [index, parser] of parsers.entries()) {
    const entry = keys.get(parser.name) as Entry;
    checkPlace(parser, entry, choices, around, index > 0 && rank(parser) === rank(parsers[index - 1]));
    const steps = (parser.takesList ? [entry] : entry.items()).map((item) => ({
      rule: parser.compile(item.value, item.context(choices !== undefined, index < parsers.length - 1)),
      label: `${parser.name}: ${typeof item.value === 'string' ? item.value.trim() : JSON.stringify(item.value)}`,
      take,
    }));
    choices =
      choices?.flatMap((outer) => steps.map((step) => followedBy(outer, step.rule, step.label, parser))) ?? steps;
    if (choices.length > MOST_CHOICES) entry.fail(`the lists make more than ${MOST_CHOICES} fallbacks`);
  }
  if (without && choices && !keys.has('css') && !keys.has('xpath') && !any) {
    without.fail('"without" needs an element', { offset: 'key', hint: 'add css or xpath' });
  }
  if (choices) return choices;
  // With no rule, `take` and `without` are of the record's own element.
  if ((takeName || without) && around.inNode)
    return choicesOfKeys(owner, new Map([['xpath', owner.as('.')]]), around, take);
  return owner.fail('nothing says where the value is', { hint: `add one of ${[...around.parsers.keys()].join(', ')}` });
}

function nodeQueries(entry: Entry): Query[] {
  const text = entry.string('a selector of what to leave out');
  return [...new Set([text, composed(text)])].map((form) => {
    const query = compiled(compileQuery, form, entry.context(false, false));
    return query.yieldsNodes ? query : entry.fail('expected a selector that finds nodes');
  });
}

function followedBy(outer: Choice, rule: Rule, label: string, { reads = 'text' }: FieldParser): Choice {
  const { take } = outer;
  return {
    rule: chain(outer.rule, rule, reads === 'text' ? take : undefined),
    label: `${outer.label}, ${label}`,
    take,
  };
}

function checkPlace(
  parser: FieldParser,
  entry: Entry,
  before: Choice[] | undefined,
  around: Surroundings,
  isRival: boolean,
) {
  const { name, reads = 'text' } = parser;
  if (reads === 'text') return;
  if (before && (isRival || reads === 'page' || !before.every(({ rule }) => rule.yieldsNodes))) {
    const hint = `for fallbacks of different kinds, write any: [{ ${before[0].label} }, { ${name}: … }]`;
    entry.fail(`"${name}" cannot go with "${before[0].label}"`, { offset: 'key', hint });
  }
  if (!before && reads === 'node' && !around.inNode && name !== 'variable') {
    const hint = 'use path, regex or between here';
    entry.fail(`${name} needs an element, but these fields are read from text or data`, { hint });
  }
}
