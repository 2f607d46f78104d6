// The request that a browser sends for a form.
import { labelToName } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../base/errors.ts';
import { nearest } from '../../base/suggest.ts';
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import type { Request } from '../../net/request.ts';
import { crawlUrl, originOf } from '../../net/urls.ts';
import { compileQuery } from '../../query/index.ts';
import type { FormValues } from '../../recipe/native/follow.ts';
import { described, type Form, fieldNames, formsOf, isButton, isSubmitter } from './controls.ts';
import { formBody, URL_ENCODED, urlEncoded } from './encode.ts';
import { entriesOf, type FormEntry } from './entries.ts';
import { type Postback, postbackOf } from './postback.ts';

export type { FormValues };

export interface FormOptions {
  /** A form, its button, or a `__doPostBack` link. Default: the one form that has all the fields in `values`. */
  submit?: string | Node;
  values?: FormValues;
  /** The values may hold `${NAME}`, which is put in when the request is sent. */
  hasVariables?: boolean;
}

/** A form, and what sends it. */
interface Submission {
  form: Form;
  button?: Node;
  postback?: Postback;
}

const PRESSABLE = 'form, button, input:is([type=submit i], [type=image i]), a[href], [onclick]';
const VARIABLE = /\$\{(\w+)\}/;
const MOST_FORMS_LISTED = 5;

/** Throws an `InputError`, which holds none of the values, if the page has no such form or field. */
export function formRequest(document: Document, { submit, values = {}, hasVariables }: FormOptions = {}): Request {
  const forms = formsOf(document);
  if (submit === undefined) return requestFor({ form: onlyFormWith(Object.keys(values), forms) }, values, hasVariables);
  const elements = selected(document, submit);
  const submissions = elements.flatMap((element) => submissionBy(element, forms) ?? []);
  const fitting = submissions.find(({ form }) => missingFrom(form, Object.keys(values)).length === 0);
  if (submissions.length > 0) return requestFor(fitting ?? submissions[0], values, hasVariables);
  const what = typeof submit === 'string' ? `\`submit\` "${submit}" selects` : '`submit` is';
  const found = elements.length > 0 ? `<${elements[0].name}>, which is disabled or sends no form` : 'nothing';
  throw new InputError(`${what} ${found}; ${whatPageHas(forms)}`);
}

/** A request for each match that can be pressed. A list's last page has none, or a disabled one. */
export function formRequests(document: Document, submit: string | Node, values: FormValues = {}): Request[] {
  const elements = selected(document, submit);
  const forms = elements.length > 0 ? formsOf(document) : [];
  return elements.flatMap((element) => submissionBy(element, forms) ?? []).map((one) => requestFor(one, values));
}

function selected(document: Document, submit: string | Node): Node[] {
  const nodes =
    typeof submit === 'string'
      ? document.nodesAt(compileQuery(submit).select(document.tree, document.index))
      : [submit];
  return nodes.flatMap((node) => (node.type === 'element' ? node : (node.parent ?? [])));
}

function submissionBy(element: Node, forms: Form[]): Submission | undefined {
  const own = forms.find((form) => form.element === element);
  if (own) return { form: own };
  if (element.matches(':disabled, [disabled], [aria-disabled=true]')) return undefined;
  const owner = forms.find(({ controls }) => controls.includes(element));
  const postback = postbackOf(element);
  // A button's own script only sets the stage, and the button is then sent as usual.
  if (owner && isSubmitter(element) && !/__doPostBack/.test(element.attr('onclick') ?? '')) {
    return { form: owner, button: element, postback };
  }
  if (postback) {
    const around = element.closest('form');
    const form =
      forms.find((one) => fieldNames(one).some((name) => name === '__EVENTTARGET' || name === '__VIEWSTATE')) ??
      forms.find((one) => one.element === around) ??
      forms[0];
    return form && { form, postback };
  }
  if (owner) return isButton(element) ? undefined : { form: owner };
  // A selector such as li.next means the link inside, and one for a button's label means the button.
  const meant = element.css(PRESSABLE)[0] ?? element.closest('button, a');
  return meant && !element.matches('button, a') ? submissionBy(meant, forms) : undefined;
}

function missingFrom(form: Form, names: string[]): string[] {
  const known = new Set(fieldNames(form));
  return names.filter((name) => !known.has(name));
}

function onlyFormWith(names: string[], forms: Form[]): Form {
  const fitting = forms.filter((form) => missingFrom(form, names).length === 0);
  // A page often has the same form twice, for wide and for narrow screens.
  const distinct = new Set(fitting.map((form) => JSON.stringify([form.element.attr('action'), fieldNames(form)])));
  if (distinct.size === 1 || forms.length === 1) return fitting[0] ?? forms[0];
  if (distinct.size > 1)
    throw new InputError(`several forms fit, so pick one with \`submit\`; ${whatPageHas(fitting)}`);
  const fields = names.map((name) => `"${name}"`).join(' and ');
  throw new InputError(`${forms.length > 0 ? `no form has ${fields}; ` : ''}${whatPageHas(forms)}`);
}

function whatPageHas(forms: Form[]): string {
  if (forms.length === 0) return 'the page has no form';
  const more = forms.length > MOST_FORMS_LISTED ? `; and ${forms.length - MOST_FORMS_LISTED} more` : '';
  return `the page has ${forms.slice(0, MOST_FORMS_LISTED).map(described).join('; ')}${more}`;
}

function requestFor({ form, button, postback }: Submission, values: FormValues, hasVariables = false): Request {
  const [missing] = missingFrom(form, Object.keys(values));
  if (missing !== undefined) {
    const meant = nearest(missing, fieldNames(form));
    const hint = meant === undefined ? '' : ` (did you mean "${meant}"?)`;
    throw new InputError(`the form has no field "${missing}"${hint}; the page has ${described(form)}`);
  }
  const submitter = button ?? (postback ? undefined : defaultButton(form, values));
  const setting = (name: string) => submitter?.attr(`form${name}`) ?? form.element.attr(name) ?? undefined;
  const { url: from, baseUrl, encoding: pageEncoding } = form.element.document;
  const action = postback?.action || setting('action')?.trim();
  const url = crawlUrl(action || (from ?? ''), baseUrl, pageEncoding);
  const method = setting('method')?.toLowerCase();
  if (url === null || method === 'dialog') {
    throw new InputError(`the ${described(form)} is not sent to an http or https URL; a script may handle it`);
  }
  const encoding = encodingOf(form.element);
  let entries = entriesOf(form, submitter, values, encoding);
  if (postback && !button) entries = withEvent(entries, postback);
  const enctype = setting('enctype')?.toLowerCase();
  if (hasVariables && encoding !== 'UTF-8') {
    if (method === 'post' && enctype && enctype !== URL_ENCODED && VARIABLE.test(JSON.stringify(values)))
      throw new InputError(`a variable cannot be put into a ${enctype} form that is not sent in UTF-8`);
    const marked = (text: string) => text.replace(new RegExp(VARIABLE, 'g'), `\${$1:${encoding}}`);
    entries = entries.map(([name, value, isFile]) => [name, name in values ? marked(value) : value, isFile]);
  }
  const referrer = (from && crawlUrl(from)) || undefined;
  if (method !== 'post') return { url: `${url.split('?', 1)[0]}?${urlEncoded(entries, encoding)}`, from: referrer };
  const { type, ...body } = formBody(entries, enctype, encoding);
  const headers = { 'content-type': type, ...(referrer && { origin: originOf(referrer) }) };
  return { url, method: 'POST', headers, ...body, from: referrer };
}

/** The one that `values` names, or else the first, as when Enter is pressed. */
function defaultButton({ controls }: Form, values: FormValues): Node | undefined {
  const buttons = controls.filter(isSubmitter);
  const given = (button: Node) => Object.entries(values).find(([name]) => name === button.attr('name'))?.[1];
  const named = buttons.filter((button) => given(button) !== undefined && given(button) !== null);
  const first = buttons[0] && given(buttons[0]) !== null ? buttons[0] : undefined;
  return named.find((button) => button.attr('value') === String(given(button))) ?? named[0] ?? first;
}

function withEvent(entries: FormEntry[], { target, argument }: Postback): FormEntry[] {
  const event = new Map(Object.entries({ __EVENTTARGET: target, __EVENTARGUMENT: argument }));
  const lacking = [...event].filter(([name]) => !entries.some((entry) => entry[0] === name));
  return [...lacking, ...entries.map(([name, value, isFile]): FormEntry => [name, event.get(name) ?? value, isFile])];
}

function encodingOf(form: Node): string {
  const accepted = form
    .attr('accept-charset')
    ?.split(/[\s,]+/)
    .map(labelToName);
  const encoding = accepted?.find((name) => name !== null) ?? form.document.encoding;
  return /^(UTF-16|replacement)/.test(encoding) ? 'UTF-8' : encoding;
}
