// https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes
import { Namespace, NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { ancestorsOrSelf, hasAttribute, keywordOf } from '../markup.ts';
import type { Run, Test } from '../run.ts';
import { controlValue } from './control-values.ts';
import {
  canBeDisabled,
  controls,
  formOwner,
  inputType,
  isControl,
  isDisabled,
  isSubmitButton,
  radioGroup,
  TEXT_TYPES,
  TYPED_TYPES,
} from './controls.ts';

function isChecked(run: Run, id: number): boolean {
  if (run.tree.htmlTag(id) === Tag.option)
    return controls.of(run).isSelected.get(id) ?? hasAttribute(run.tree, id, 'selected');
  const type = inputType(run.tree, id);
  if (type === 'radio') return radioGroup(run, id).checked === id;
  return type === 'checkbox' && hasAttribute(run.tree, id, 'checked');
}

function isDefault(run: Run, id: number): boolean {
  const { tree } = run;
  if (tree.htmlTag(id) === Tag.option) return hasAttribute(tree, id, 'selected');
  if (isSubmitButton(tree, id)) return controls.of(run).defaultButtons.get(formOwner(run, id)) === id;
  return ['checkbox', 'radio'].includes(inputType(tree, id)) && hasAttribute(tree, id, 'checked');
}

function isIndeterminate(run: Run, id: number): boolean {
  if (run.tree.htmlTag(id) === Tag.progress) return !hasAttribute(run.tree, id, 'value');
  return inputType(run.tree, id) === 'radio' && radioGroup(run, id).checked === NONE;
}

const REQUIRABLE_TYPES = [...TYPED_TYPES, 'checkbox', 'radio', 'file'];

export function isRequired({ tree }: Run, id: number): boolean {
  const tag = tree.htmlTag(id);
  const applies = tag === Tag.select || tag === Tag.textarea || REQUIRABLE_TYPES.includes(inputType(tree, id));
  return applies && hasAttribute(tree, id, 'required');
}

function ownEditability(tree: Tree, id: number): boolean | undefined {
  if (tree.namespace(id) !== Namespace.Html) return false;
  const value = keywordOf(tree, id, 'contenteditable');
  if (value === 'false') return false;
  return value === '' || value === 'true' || value === 'plaintext-only' || undefined;
}

const decidingEditability = ancestorsOrSelf(({ tree }, id) => ownEditability(tree, id) !== undefined);

function isWritable(run: Run, id: number): boolean {
  const { tree } = run;
  const tag = tree.htmlTag(id);
  if (tag === Tag.input || tag === Tag.textarea) {
    const isTyped = tag === Tag.textarea || TYPED_TYPES.includes(inputType(tree, id));
    return isTyped && !hasAttribute(tree, id, 'readonly') && !isDisabled(run, id);
  }
  const decider = decidingEditability.first(run, id);
  return decider !== NONE && ownEditability(tree, decider) === true;
}

function showsPlaceholder({ tree }: Run, id: number): boolean {
  const type = inputType(tree, id);
  const applies = tree.htmlTag(id) === Tag.textarea || type === 'number' || TEXT_TYPES.includes(type);
  return applies && hasAttribute(tree, id, 'placeholder') && controlValue(tree, id) === '';
}

export const FORM_STATES: Record<string, Test> = {
  checked: isChecked,
  default: isDefault,
  indeterminate: isIndeterminate,
  disabled: isDisabled,
  enabled: (run, id) => canBeDisabled(run.tree.htmlTag(id)) && !isDisabled(run, id),
  required: isRequired,
  optional: (run, id) => isControl(run.tree.htmlTag(id)) && !isRequired(run, id),
  'read-write': isWritable,
  'read-only': (run, id) => run.tree.namespace(id) === Namespace.Html && !isWritable(run, id),
  'placeholder-shown': showsPlaceholder,
};
