// The names and values that a form sends.
// https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set
import { InputError } from '../../base/errors.ts';
import { splitOnWhitespace } from '../../base/whitespace.ts';
import type { Node } from '../../dom/node.ts';
import { controlValue } from '../../query/css/control-values.ts';
import type { FormValue, FormValues } from '../../recipe/native/follow.ts';
import { choicesOf } from '../../tree/select.ts';
import { type Form, isButton, listed, typeOf } from './controls.ts';

export type FormEntry = [name: string, value: string, isFile?: boolean];

const isBox = (control: Node) => typeOf(control) === 'checkbox' || typeOf(control) === 'radio';
const labelOf = (option: Node) => splitOnWhitespace(option.textContent).join(' ');
const choiceValue = (choice: Node) => choice.attr('value') ?? (choice.name === 'option' ? labelOf(choice) : 'on');

export function entriesOf(form: Form, submitter: Node | undefined, values: FormValues, encoding: string): FormEntry[] {
  const fields = form.controls.filter((control) => !isButton(control));
  const filled = new Map<Node, string[]>();
  for (const [name, value] of Object.entries(values)) {
    const named = fields.filter((control) => control.attr('name') === name);
    for (const [control, texts] of fill(named, name, value)) filled.set(control, texts);
  }
  const checked = checkedBoxes(fields);
  return form.controls.flatMap((control): FormEntry[] => {
    if (isButton(control)) return control === submitter ? buttonEntries(control) : [];
    const name = control.attr('name');
    if (!name || (!filled.has(control) && control.matches(':disabled'))) return [];
    if (typeOf(control) === 'file') return filled.has(control) ? [] : [[name, '', true]];
    const isCharset = typeOf(control) === 'hidden' && name.toLowerCase() === '_charset_';
    const texts = filled.get(control) ?? (isCharset ? [encoding] : ownValues(control, checked));
    return texts.map((text) => [name, text]);
  });
}

function buttonEntries(button: Node): FormEntry[] {
  const name = button.attr('name');
  const value = button.attr('value');
  if (typeOf(button) === 'image') return ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '0']);
  return name ? [[name, value ?? (button.name === 'input' ? 'Submit' : '')]] : [];
}

/** Of the radio buttons with one name, only the last that says so is checked. */
function checkedBoxes(fields: Node[]): Set<Node> {
  const marked = fields.filter((control) => isBox(control) && control.attr('checked') !== null);
  return new Set(new Map(marked.map((box) => [typeOf(box) === 'radio' ? box.attr('name') : box, box])).values());
}

function ownValues(control: Node, checked: Set<Node>): string[] {
  const { tree, index, document } = control;
  const written = control.attr('value') ?? '';
  if (isBox(control)) return checked.has(control) ? [choiceValue(control)] : [];
  switch (typeOf(control)) {
    case 'select':
      return document
        .nodesAt(choicesOf(tree, index).selected)
        .filter((option) => !option.matches(':disabled'))
        .map(choiceValue);
    case 'hidden':
      return [written];
    case 'color':
      return [/^#[\da-f]{6}$/i.test(written) ? written.toLowerCase() : '#000000'];
    case 'range':
      return [String(sliderValue(control))];
    default:
      return [controlValue(tree, index)];
  }
}

function sliderValue(slider: Node): number {
  const number = (name: string, otherwise: number) => {
    const value = Number(slider.attr(name) || Number.NaN);
    return Number.isFinite(value) ? value : otherwise;
  };
  const least = number('min', 0);
  const most = Math.max(least, number('max', 100));
  const value = Math.min(most, Math.max(least, number('value', (least + most) / 2)));
  if (slider.attr('step') === 'any') return value;
  const step = number('step', 1) > 0 ? number('step', 1) : 1;
  const base = number('min', number('value', 0));
  const nearest = base + Math.round((value - base) / step) * step;
  return Number((nearest > most ? nearest - step : nearest < least ? nearest + step : nearest).toPrecision(15));
}

/** What the controls of one name send, given the user's value. Those left out keep their own. */
function fill(named: Node[], name: string, value: FormValue): [Node, string[]][] {
  if (value === null) return named.map((control) => [control, []]);
  // A hidden field beside a box of its name is what is sent when the box is not ticked.
  const shown = named.filter((control) => typeOf(control) !== 'hidden');
  const controls = shown.length > 0 ? shown : named;
  const texts = [value].flat().map(String);
  const boxes = controls.filter(isBox);
  if (boxes.length > 0) {
    const isSwitch = typeof value === 'boolean' && !boxes.some((box) => choiceValue(box) === texts[0]);
    const ticked = isSwitch ? boxes.slice(0, value ? 1 : 0) : texts.map((text) => chosen(boxes, text, name));
    return boxes.map((box) => [box, ticked.includes(box) ? [choiceValue(box)] : []]);
  }
  return controls.slice(0, Math.max(1, texts.length)).map((control, at, { length }) => {
    const own = at < length - 1 ? [texts[at]] : texts.slice(at);
    if (typeOf(control) === 'file') throw new InputError(`the field "${name}" takes a file, which cannot be sent`);
    const options = control.document.nodesAt(
      control.name === 'select' ? choicesOf(control.tree, control.index).options : [],
    );
    // A list with nothing to choose from is filled by a script, and a variable has no value yet.
    const isOpen = (text: string) => options.length <= 1 || /^\$\{\w+\}$/.test(text);
    return [control, own.map((text) => (isOpen(text) ? text : choiceValue(chosen(options, text, name))))];
  });
}

function chosen(choices: Node[], text: string, name: string): Node {
  const choice =
    choices.find((one) => choiceValue(one) === text) ??
    choices.find((one) => one.name === 'option' && labelOf(one) === text);
  if (choice) return choice;
  throw new InputError(`the field "${name}" has no such choice; it has ${listed(choices.map(choiceValue))}`);
}
