// Chooses among a field's rules by what they give on further pages.
import { shareOf } from '../../base/sample.ts';
import { overlap } from '../../infer/selectors/names.ts';
import { outlineOf } from '../../infer/selectors/outline.ts';
import { compileQuery } from '../../query/index.ts';
import type { RuleDefinition } from '../../recipe/index.ts';
import { ROOT } from '../../tree/layout.ts';
import { type DraftField, valuesOn } from './draft.ts';
import { gives, type Rule, rulesFor, type Setting } from './field-rules.ts';
import type { Example } from './places.ts';
import { inAnySaleState } from './sale-states.ts';

const COSTS = { empty: 4, unlike: 5, outvoted: 2, missedExample: 30 };
const MOST_TRIED = 16;
const MOST_FALLBACKS = 3;

/** The best rule for a field, with fallbacks where no one rule gives the examples of all pages. */
export function chooseRule(examples: readonly Example[], setting: Setting): Rule | undefined {
  const each = setting.list?.text;
  let [chosen] = rankedRules(examples[0], examples, setting);
  for (let round = 0; chosen !== undefined && round < MOST_FALLBACKS; round++) {
    const known: Rule = chosen;
    const missed = examples.find((example) => !gives(known.field, example, each));
    if (missed === undefined) break;
    const kept = [missed, ...examples.filter((example) => gives(known.field, example, each))];
    const field = rankedRules(missed, [missed], setting)
      .flatMap((rule) => [joined(known.field, rule.field), joined(rule.field, known.field)])
      .find((one) => one !== undefined && kept.every((example) => gives(one, example, each)));
    if (field === undefined) break;
    chosen = { ...known, field };
  }
  return chosen;
}

function rankedRules(example: Example, checks: readonly Example[], setting: Setting): Rule[] {
  const each = setting.list?.text;
  const byCost = (one: Rule, other: Rule) => one.cost - other.cost;
  const rules = rulesFor(example, settingOn(example, setting))
    .sort(byCost)
    .slice(0, MOST_TRIED)
    .flatMap((rule) => (each === undefined ? inAnySaleState(rule, example, setting.pages) : rule))
    .sort(byCost);
  const further = setting.pages.filter((page) => page !== example.page);
  if (further.length === 0 || rules.length < 2) return rules;
  const values = rules.map(({ field }) => further.map((page) => valuesOn(page, field, each)[0] ?? ''));
  // Where several places of a page agree on a value, it is likely the right one.
  const votesFor = (value: string, at: number) =>
    new Set(rules.filter((_, index) => values[index][at] === value).map(({ node }) => node)).size;
  const mostVotes = further.map((_, at) =>
    Math.max(1, ...values.map((own) => (own[at] === '' ? 0 : votesFor(own[at], at)))),
  );
  const costOn = (value: string, at: number) =>
    value === ''
      ? COSTS.empty
      : COSTS.unlike * unlikeness(value, example.values[0]) +
        COSTS.outvoted * (1 - votesFor(value, at) / mostVotes[at]);
  return rules
    .map((rule, index) => {
      const costs = values[index].map(costOn);
      const missed = shareOf(checks, (check) => !gives(rule.field, check, each));
      return {
        ...rule,
        cost: rule.cost + costs.reduce((sum, cost) => sum + cost) / costs.length + COSTS.missedExample * missed,
      };
    })
    .sort(byCost);
}

/** The list was found on the first page, and an example of another page stands among that page's records. */
function settingOn({ page, places }: Example, setting: Setting): Setting {
  const { list, pages } = setting;
  if (list === undefined || page === pages[0]) return setting;
  const records = compileQuery(list.text).select(page.tree, ROOT);
  const record = records.find((id) => places[0].some(({ node }) => outlineOf(page.tree).contains(id, node)));
  return { ...setting, list: { ...list, records, record: record ?? records[0] } };
}

/** From 0 to 1: how far two values differ in length, and in the kinds of character that they have. */
function unlikeness(one: string, other: string): number {
  const kindsOf = (text: string) =>
    new Set([/\p{L}/u, /\d/, /\p{Sc}/u, /:/, /\|/].filter((kind) => kind.test(text)).map(String));
  const [ours, theirs] = [kindsOf(one), kindsOf(other)];
  const lengths = Math.max(0, Math.abs(Math.log2(one.length / other.length)) - 1.2) / 2;
  return Math.min(1, 0.7 * (1 - overlap(ours, theirs)) + lengths);
}

/** One field with the second as its fallback, if both give values of one kind. */
function joined(first: DraftField, second: DraftField): DraftField | undefined {
  const [one, other] = [first, second].map((field) => (typeof field === 'string' ? { any: [field] } : field));
  if (one.all !== other.all || one.as !== other.as) return undefined;
  const rulesOf = ({ all: _all, as: _as, ...rule }: typeof one) =>
    (rule.any ? [rule.any].flat() : [rule]) as (string | RuleDefinition)[];
  return { any: [...rulesOf(one), ...rulesOf(other)], ...(one.all && { all: true }), ...(one.as && { as: one.as }) };
}
