// Changes to the recipe that are not typed.
import { batch } from '@preact/signals';
import type { Click, Edit, FieldChange, Intent, LoginForm } from '../../protocol.ts';
import { call } from './api.ts';
import { setText, showDraft, textSent } from './draft.ts';
import { openDetail, setFetching, whileLoading } from './pages.ts';
import * as state from './store.ts';
import { refresh } from './sync.ts';

let queue = Promise.resolve();

/** Edits take turns, so that each of several quick clicks builds on the one before. */
function inTurn(action: () => Promise<unknown>): Promise<void> {
  queue = queue.then(() => state.attempt(action));
  return queue;
}

/** Resolves once the clicks so far are in the text, and the server has that. */
export const settled = () => inTurn(textSent);

export function edit(make: (text: string) => Promise<Edit & Pick<state.Notice, 'actions'>>): Promise<void> {
  return inTurn(async () => {
    const before = state.text.value;
    const { text, field, message, actions, detail, more } = await make(before);
    if (state.text.value !== before) throw new Error('the recipe was changed meanwhile; click again');
    batch(() => {
      setText(text);
      state.field.value = field;
      state.origin.value = undefined;
      state.notice.value = message ? { message, actions } : undefined;
    });
    // Neither holds up the next edit.
    if (detail !== undefined) state.attempt(() => openDetail(detail));
    if (more !== undefined) state.attempt(() => setFetching({ click: more }));
  });
}

export function travel(direction: 'undo' | 'redo'): void {
  inTurn(async () => {
    await textSent();
    showDraft(await call(direction, {}));
  });
}

async function send(click: Click) {
  const result = await call('click', click);
  const actions = result.offers?.map(({ label, intent, adds }) => ({
    label,
    run: () =>
      edit((text) =>
        send({
          ...click,
          intent,
          field: intent.startsWith('exclude') ? result.field : click.field,
          text: adds ? text : click.text,
        }),
      ),
  }));
  return { ...result, actions };
}

export function clickNode(page: number, node: number, intent?: Intent): void {
  edit((text) => send({ text, page, node, intent, field: state.field.value }));
}

export function changeField(field: string, change: FieldChange): void {
  edit((text) => call('changeField', { text, field, change }));
}

export function addTried(page: number, selector: string): void {
  edit(async (text) => {
    const result = await call('addTried', { text, page, selector });
    state.selector.value = '';
    return result;
  });
}

export async function logIn(form: LoginForm, values: Record<string, string>): Promise<void> {
  await settled();
  const result = await whileLoading(1, (signal) => call('logIn', { text: state.text.value, form, values }, signal));
  await edit(async () => result);
  await refresh();
}
