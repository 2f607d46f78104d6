// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constraints
// `pattern` is left out: it would run a regular expression that the page wrote, which can take for ever.
import { resolveUtf8Url } from '../../base/url.ts';
import { trimWhitespace } from '../../base/whitespace.ts';
import { NONE } from '../../tree/layout.ts';
import { choicesOf, isDropDown } from '../../tree/select.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { Axis } from '../axes.ts';
import { attributeOf, elementsOn, hasAttribute, keywordOf } from '../markup.ts';
import { Memo, type Run, type Test } from '../run.ts';
import { controlValue, SCALES, type Scale } from './control-values.ts';
import { ancestorNamed, formOwner, inputType, isControl, isDisabled, isSubmitButton, radioGroup } from './controls.ts';
import { isRequired } from './form-states.ts';

const LABEL = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/i;
const EMAIL = /^[\w.!#$%&'*+/=?^`{|}~-]+@([^@]*)$/;
const STEP_TOLERANCE = 1e-7;
const dataLists = ancestorNamed(Tag.datalist);

function isEmail(address: string): boolean {
  const labels = EMAIL.exec(address)?.[1].split('.');
  return labels?.every((label) => LABEL.test(label)) ?? false;
}

function isValidated(run: Run, id: number): boolean {
  const { tree } = run;
  const tag = tree.htmlTag(id);
  if (!isControl(tag) || isDisabled(run, id) || dataLists.first(run, id) !== NONE) return false;
  if (tag === Tag.button) return isSubmitButton(tree, id);
  if (tag === Tag.select) return true;
  return !hasAttribute(tree, id, 'readonly') && !['hidden', 'reset', 'button', 'image'].includes(inputType(tree, id));
}

function isMissing(run: Run, id: number): boolean {
  const { tree } = run;
  const type = inputType(tree, id);
  if (type === 'radio') return radioGroup(run, id).required && radioGroup(run, id).checked === NONE;
  if (!isRequired(run, id)) return false;
  if (tree.tag(id) === Tag.select) return hasNoChoice(run, id);
  if (type === 'checkbox') return !hasAttribute(tree, id, 'checked');
  return type === 'file' || controlValue(tree, id) === '';
}

function hasNoChoice(run: Run, select: number): boolean {
  const { tree } = run;
  const { options, selected } = choicesOf(tree, select);
  const chosen = selected.at(0);
  if (chosen === undefined) return true;
  const isPrompt = chosen === options[0] && tree.parent(chosen) === select && isDropDown(tree, select);
  return isPrompt && (attributeOf(tree, chosen, 'value') ?? trimWhitespace(textContent(tree, chosen))) === '';
}

function isMalformed(tree: Tree, id: number): boolean {
  const type = inputType(tree, id);
  const value = type && controlValue(tree, id);
  if (value === '') return false;
  if (type === 'url') return resolveUtf8Url(value, null) === null;
  if (type === 'email') {
    const addresses = hasAttribute(tree, id, 'multiple') ? value.split(',') : [value];
    return !addresses.every((address) => isEmail(trimWhitespace(address)));
  }
  return SCALES[type] !== undefined && (isInRange(tree, id) === false || isOffStep(tree, id, SCALES[type]));
}

function numbersOf(tree: Tree, id: number, scale: Scale): number[] {
  return ['value', 'min', 'max'].map((name) => scale.read(attributeOf(tree, id, name) ?? ''));
}

/** Undefined for a control that has no range. */
function isInRange(tree: Tree, id: number): boolean | undefined {
  const type = inputType(tree, id);
  if (!SCALES[type]) return type === 'range' || undefined;
  const [value, min, max] = numbersOf(tree, id, SCALES[type]);
  // Chromium counts an empty control as in range even if it has no limits.
  if (Number.isNaN(value)) return true;
  if (Number.isNaN(min) && Number.isNaN(max)) return undefined;
  const spansMidnight = type === 'time' && min > max;
  return spansMidnight ? !(value < min && value > max) : !(value < min || value > max);
}

/** Steps count from `min`, or else from the value itself. */
function isOffStep(tree: Tree, id: number, scale: Scale): boolean {
  const written = keywordOf(tree, id, 'step') ?? '';
  if (written === 'any') return false;
  const [value, min] = numbersOf(tree, id, scale);
  const steps = (value - min) / (Number(written) > 0 ? Number(written) : scale.defaultStep);
  return Math.abs(steps - Math.round(steps)) > STEP_TOLERANCE;
}

const isInvalidControl: Test = (run, id) => isValidated(run, id) && (isMissing(run, id) || isMalformed(run.tree, id));
const invalidWithin = elementsOn(Axis.Descendant, isInvalidControl);

const invalidForms = new Memo((run) => {
  const forms = new Set<number>();
  for (let id = 0; id < run.tree.size; id++) if (isInvalidControl(run, id)) forms.add(formOwner(run, id));
  return forms;
});

/** Undefined for an element that is neither valid nor invalid. */
function isValid(run: Run, id: number): boolean | undefined {
  const tag = run.tree.htmlTag(id);
  if (tag === Tag.form) return !invalidForms.of(run).has(id);
  if (tag === Tag.fieldset) return invalidWithin.first(run, id) === NONE;
  return isValidated(run, id) ? !isInvalidControl(run, id) : undefined;
}

export const VALIDITY_STATES: Record<string, Test> = {
  valid: (run, id) => isValid(run, id) === true,
  invalid: (run, id) => isValid(run, id) === false,
  'in-range': (run, id) => isValidated(run, id) && isInRange(run.tree, id) === true,
  'out-of-range': (run, id) => isValidated(run, id) && isInRange(run.tree, id) === false,
};
