// What the markup alone says about a form control. https://html.spec.whatwg.org/multipage/form-elements.html
import { splitOnWhitespace } from '../../base/whitespace.ts';
import { NONE } from '../../tree/layout.ts';
import { choicesOf } from '../../tree/select.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';
import { Axis } from '../axes.ts';
import { ancestorsOrSelf, attributeOf, elementById, elementsOn, hasAttribute, keywordOf } from '../markup.ts';
import { Memo, type Run } from '../run.ts';

export const TEXT_TYPES = splitOnWhitespace('text search url tel email password');
const DATE_TYPES = splitOnWhitespace('date month week time datetime-local');
/** The types of <input> that a user types into. */
export const TYPED_TYPES = [...TEXT_TYPES, ...DATE_TYPES, 'number'];
const TYPES = [
  ...TYPED_TYPES,
  ...splitOnWhitespace('hidden range color checkbox radio file submit image reset button'),
];

/** The empty string for other elements than <input>. */
export function inputType(tree: Tree, id: number): string {
  if (tree.htmlTag(id) !== Tag.input) return '';
  const type = keywordOf(tree, id, 'type') ?? '';
  return TYPES.includes(type) ? type : 'text';
}

export const ancestorNamed = (tag: Tag) => elementsOn(Axis.Ancestor, ({ tree }, id) => tree.htmlTag(id) === tag);
const forms = ancestorNamed(Tag.form);
const selects = ancestorNamed(Tag.select);
const optionGroups = ancestorNamed(Tag.optgroup);
const legends = elementsOn(Axis.Child, ({ tree }, id) => tree.htmlTag(id) === Tag.legend);

const disabledByFieldset = ancestorsOrSelf((run, id) => {
  const { tree } = run;
  const parent = tree.parent(id);
  if (tree.htmlTag(parent) !== Tag.fieldset || !hasAttribute(tree, parent, 'disabled')) return false;
  return tree.htmlTag(id) !== Tag.legend || legends.first(run, parent) !== id;
});

export function isControl(tag: Tag): boolean {
  return tag === Tag.input || tag === Tag.button || tag === Tag.select || tag === Tag.textarea;
}

export function canBeDisabled(tag: Tag): boolean {
  return isControl(tag) || tag === Tag.fieldset || tag === Tag.option || tag === Tag.optgroup;
}

export function isDisabled(run: Run, id: number): boolean {
  const tag = run.tree.htmlTag(id);
  if (!canBeDisabled(tag)) return false;
  if (tag !== Tag.option && tag !== Tag.optgroup) {
    return hasAttribute(run.tree, id, 'disabled') || disabledByFieldset.first(run, id) !== NONE;
  }
  const select = selects.first(run, id);
  return isOptionDisabled(run, id) || (select !== NONE && isDisabled(run, select));
}

function isOptionDisabled(run: Run, id: number): boolean {
  if (hasAttribute(run.tree, id, 'disabled')) return true;
  const group = run.tree.tag(id) === Tag.option ? optionGroups.first(run, id) : NONE;
  return group !== NONE && hasAttribute(run.tree, group, 'disabled');
}

export function formOwner(run: Run, id: number): number {
  const name = attributeOf(run.tree, id, 'form');
  if (name === null) return forms.first(run, id);
  const form = elementById(run, name);
  return form !== NONE && run.tree.htmlTag(form) === Tag.form ? form : NONE;
}

export function isSubmitButton(tree: Tree, id: number): boolean {
  if (tree.htmlTag(id) !== Tag.button) return ['submit', 'image'].includes(inputType(tree, id));
  const type = keywordOf(tree, id, 'type');
  return type === 'submit' || (type !== 'reset' && type !== 'button' && !hasAttribute(tree, id, 'commandfor'));
}

interface RadioGroup {
  checked: number;
  required: boolean;
}

/** The states that depend on other controls. */
class Controls {
  readonly radioGroups = new Map<number, RadioGroup>();
  /** From each form to its first submit button. */
  readonly defaultButtons = new Map<number, number>();
  /** For each option that belongs to a <select>, whether it is selected. */
  readonly isSelected = new Map<number, boolean>();

  constructor(run: Run) {
    const { tree } = run;
    const groupsByName = new Map<string, RadioGroup>();
    for (let id = 0; id < tree.size; id++) {
      if (tree.htmlTag(id) === Tag.select) {
        this.addSelect(tree, id);
      } else if (inputType(tree, id) === 'radio') {
        this.addRadio(run, id, groupsByName);
      } else if (isSubmitButton(tree, id)) {
        const form = formOwner(run, id);
        if (form !== NONE && !this.defaultButtons.has(form)) this.defaultButtons.set(form, id);
      }
    }
  }

  private addSelect(tree: Tree, select: number): void {
    const { options, selected } = choicesOf(tree, select);
    for (const option of options) this.isSelected.set(option, false);
    for (const option of selected) this.isSelected.set(option, true);
  }

  private addRadio(run: Run, id: number, groupsByName: Map<string, RadioGroup>): void {
    const name = attributeOf(run.tree, id, 'name');
    const key = name ? `${formOwner(run, id)} ${name}` : String(id);
    const group = groupsByName.get(key) ?? { checked: NONE, required: false };
    if (hasAttribute(run.tree, id, 'checked')) group.checked = id;
    if (name && hasAttribute(run.tree, id, 'required')) group.required = true;
    groupsByName.set(key, group);
    this.radioGroups.set(id, group);
  }
}

export const controls = new Memo((run) => new Controls(run));

export function radioGroup(run: Run, radio: number): RadioGroup {
  return controls.of(run).radioGroups.get(radio) as RadioGroup;
}
