// The items of `follow`: the ways from a page to further ones.
import { isXPath } from '../../query/index.ts';
import type { RuleDefinition } from '../definition.ts';
import { path } from '../parsers/json-path.ts';
import { css, xpath } from '../parsers/selectors.ts';
import type { Choice } from '../plan.ts';
import type { Take } from '../take.ts';
import { TAKES, takeTarget } from '../take.ts';
import { ruleKeys, type Surroundings, translateChoices } from './choices.ts';
import type { Entry } from './entry.ts';

type Scalar = string | number | boolean;
/** `true` and `false` tick and clear a box, a list is for a name that is sent several times, and `null` leaves it out. */
export type FormValue = Scalar | readonly Scalar[] | null;
export type FormValues = Readonly<Record<string, FormValue>>;

/** As it is written. */
export type FollowDefinition =
  | string
  | RuleDefinition
  | { param: string; value: string | RuleDefinition | readonly (string | RuleDefinition)[] }
  | { param: string; step: number }
  | { submit: string; values?: FormValues };

/** `label` names it in messages and in a crawl's state. */
export type FollowRule = { label: string } & (
  | { way: 'rule'; choices: Choice[] }
  | { way: 'cursor'; param: string; choices: Choice[] }
  | { way: 'count'; param: string; step: number }
  | { way: 'submit'; submit: string; values?: FormValues }
);

export const FOLLOW_KEYS = ['param', 'value', 'step', 'submit', 'values'];

/** A string is CSS, XPath or JSONPath. */
export function translateFollow(item: Entry, around: Surroundings): string | FollowRule {
  if (!item.isMap) {
    const text = item.string('a selector of links, or keys such as { param: page, step: 1 }');
    if (!text.startsWith('$')) return nodeSelector(item, 'links or attributes');
    path.compile(text, item.context());
    return text;
  }
  const what = 'a way to further pages';
  const keys = item.entries(what, [...FOLLOW_KEYS, ...ruleKeys(around)]);
  const label = labelOf(item.value);
  const choicesIn = (entry: Entry, take: Take) => translateChoices(entry, around, take);
  const submit = keys.get('submit');
  if (submit) {
    item.entries(what, ['submit', 'values']);
    return { label, way: 'submit', submit: submitSelector(submit), values: formValues(keys.get('values')) };
  }
  keys.get('values')?.fail('"values" needs "submit"', { offset: 'key', hint: 'beside "param", write "value"' });
  if (!FOLLOW_KEYS.some((key) => keys.has(key))) return { label, way: 'rule', choices: choicesIn(item, takeTarget) };

  item.entries(what, ['param', 'value', 'step']);
  const [value, step] = [keys.get('value'), keys.get('step')];
  const param = (keys.get('param') ?? item.fail('"param" is missing', { hint: 'add param: page, say' })).string(
    "a parameter's name",
  );
  if (value && !step) return { label, way: 'cursor', param, choices: choicesIn(value, TAKES.text) };
  if (value || !step) {
    return item.fail('"param" needs either "value" or "step"', { hint: 'add step: 1 to count, or value: $.cursor' });
  }
  if (!Number.isSafeInteger(step.value) || step.value === 0) step.fail('expected a whole number other than 0');
  return { label, way: 'count', param, step: step.value as number };
}

export const submitSelector = (entry: Entry) => nodeSelector(entry, 'a form, a button or a link');

export function formValues(entry: Entry | undefined): FormValues | undefined {
  for (const field of entry?.entries("the names of a form's fields, each with its value").values() ?? []) {
    const isScalar = (value: unknown) => ['string', 'number', 'boolean'].includes(typeof value);
    if (field.value !== null && ![field.value].flat().every(isScalar))
      field.fail('expected text, a number, true, false, or a list of them');
  }
  return entry?.value as FormValues | undefined;
}

function nodeSelector(item: Entry, what: string): string {
  const text = item.string(`a selector of ${what}`);
  if (!(isXPath(text) ? xpath : css).compile(text, item.context()).yieldsNodes) item.fail(`this must select ${what}`);
  return text;
}

function labelOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(labelOf).join(', ')}]`;
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${key}: ${labelOf(inner)}`)
    .join(', ')} }`;
}
