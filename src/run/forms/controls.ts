// Which controls a form has. https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-owner
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { inputType, isSubmitButton } from '../../query/css/controls.ts';

export interface Form {
  element: Node;
  /** In document order, with buttons and disabled ones. */
  controls: Node[];
}

const CONTROLS = 'input, button, select, textarea';
const END_TAG = /<\/form[\t\n\f\r />]/gi;

/** An input's type, or the name of any other control. */
export const typeOf = ({ tree, index, name }: Node) => inputType(tree, index) || name;
export const isSubmitter = ({ tree, index }: Node) => isSubmitButton(tree, index);
export const isButton = (control: Node) => ['submit', 'image', 'reset', 'button'].includes(typeOf(control));

export function formsOf(document: Document): Form[] {
  const forms = new Map(document.css('form').map((element): [Node, Form] => [element, { element, controls: [] }]));
  const openAt = parsersForms(document, [...forms.keys()]);
  for (const control of forms.size > 0 ? document.css(CONTROLS) : []) {
    const id = control.attr('form');
    const owner =
      id === null ? (openAt(control) ?? control.closest('form')) : document.xpath('(//*[@id=$id])[1]', { id })[0];
    if (owner) forms.get(owner)?.controls.push(control);
  }
  return [...forms.values()];
}

/** A form owns the controls up to its end tag, even where the parser has closed it earlier, as in `<table><form><tr>`. */
function parsersForms({ tree }: Document, forms: Node[]): (control: Node) => Node | undefined {
  const spans = forms.map((form) => {
    const start = tree.start(form.index);
    END_TAG.lastIndex = start;
    return { form, start, end: END_TAG.exec(tree.source.view)?.index ?? Number.POSITIVE_INFINITY };
  });
  return ({ index }) => spans.findLast(({ start, end }) => start < tree.start(index) && tree.start(index) < end)?.form;
}

/** Each name once. */
export function fieldNames({ controls }: Form): string[] {
  return [...new Set(controls.flatMap((control) => control.attr('name') || []))];
}

const MOST_LISTED = 20;

export function listed(names: string[]): string {
  const shown = names.slice(0, MOST_LISTED).map((name) => JSON.stringify(name.slice(0, 80)));
  return shown.join(', ') + (names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '');
}

/** For a message. It holds no value, not even the action's query, which may be a token. */
export function described(form: Form): string {
  const [id, name, action] = ['id', 'name', 'action'].map((attribute) => form.element.attr(attribute));
  const path = action?.split(/[?#;]/, 1)[0];
  const mark = id ? `#${id}` : name ? `[name="${name}"]` : path ? `[action^="${path}"]` : '';
  const hidden = new Set(form.controls.filter((control) => typeOf(control) === 'hidden'));
  const names = fieldNames({ ...form, controls: [...form.controls.filter((one) => !hidden.has(one)), ...hidden] });
  return `form${mark} with ${names.length > 0 ? listed(names) : 'no fields'}`;
}
