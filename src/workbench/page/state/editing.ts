// Changes to the recipe that are not typed.
import { batch } from '@preact/signals';
import type { Click, Edit, FieldChange, Intent } from '../../protocol.ts';
import { call } from './api.ts';
import * as state from './store.ts';

let queue = Promise.resolve();

/** Edits take turns, so that each of several quick clicks builds on the one before. */
function edit(make: (text: string) => Promise<Edit & Pick<state.Notice, 'actions'>>): void {
  queue = queue.then(() =>
    state.attempt(async () => {
      const before = state.text.value;
      const { text, field, message, actions = [] } = await make(before);
      if (state.text.value !== before) throw new Error('the recipe was changed meanwhile; click again');
      const undo = { label: 'Undo', run: () => edit(async () => ({ text: before, message: 'Undone.' })) };
      batch(() => {
        state.text.value = text;
        state.field.value = field;
        state.notice.value = { message, actions: text === before ? actions : [...actions, undo] };
      });
    }),
  );
}

async function send(click: Click) {
  const result = await call('click', click);
  const actions = result.offers?.map(({ label, intent, adds }) => ({
    label,
    run: () => edit((text) => send({ ...click, intent, text: adds ? text : click.text })),
  }));
  return { ...result, actions };
}

export function clickNode(page: number, node: number, intent?: Intent): void {
  edit((text) => send({ text, page, node, intent, field: state.field.value }));
}

export function changeField(field: string, change: FieldChange): void {
  edit((text) => call('changeField', { text, field, change }));
}

export function replaceRecipe(text: string, message: string): void {
  edit(async () => ({ text, message }));
}

/** A notice's actions go back to an earlier text, and would throw away what has been typed since. */
export function typeRecipe(text: string): void {
  batch(() => {
    state.text.value = text;
    state.hasTyped.value = true;
    state.notice.value = undefined;
  });
}
