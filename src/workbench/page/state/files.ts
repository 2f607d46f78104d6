// The recipe's file, and what is kept beside it.
import { batch } from '@preact/signals';
import { call } from './api.ts';
import { setText, textSent } from './draft.ts';
import { settled } from './editing.ts';
import { loadStart, whileLoading } from './pages.ts';
import * as state from './store.ts';
import { refresh, showSession } from './sync.ts';

/** Gives whether the text is now on disk. With `version`, it replaces that version of the file. */
export async function save(target: { name?: string; version?: string } = {}): Promise<boolean> {
  await settled();
  const before = state.text.value;
  // So that the file alone is enough to crawl with. A recipe that runs away is saved as it is.
  const started = await call('setStart', { text: before, mode: 'if-none' }).catch(() => undefined);
  if (started && state.text.value === before) setText(started.text);
  await textSent();
  const { file, conflict } = await call('save', { text: state.text.value, ...target });
  state.dialog.value = conflict ? { kind: 'conflict', disk: file } : undefined;
  if (conflict) return false;
  await refresh();
  state.notice.value = { message: `Saved ${file.path}${started?.message ? `. ${started.message}` : ''}` };
  return true;
}

export async function takeFileVersion(): Promise<void> {
  showSession(await call('revert', {}));
  state.notice.value = { message: 'This is the file as it is on disk. Undo brings your text back.' };
}

export async function chooseRecipe(): Promise<void> {
  state.dialog.value = { kind: 'open', names: (await call('recipes', {})).names };
}

export async function openRecipe(name: string | undefined): Promise<void> {
  await settled();
  const session = await call('open', { name });
  batch(() => {
    showSession(session);
    state.field.value = undefined;
    state.dialog.value = undefined;
  });
  await loadStart();
}

export async function showCommand(): Promise<void> {
  await settled();
  state.dialog.value = {
    kind: 'command',
    ...(await call('command', { text: state.text.value, ...state.output.value })),
  };
}

export async function takeSnapshot(force = false): Promise<void> {
  if (!(await save())) return;
  const { message, isRefused } = await call('snapshot', { force });
  const actions = isRefused ? [{ label: 'Keep it anyway', run: () => state.attempt(() => takeSnapshot(true)) }] : [];
  state.notice.value = { message, isError: isRefused, actions };
}

export async function reviewRepair(): Promise<void> {
  const review = await whileLoading(1, (signal) => call('repair', { text: state.text.value }, signal));
  await refresh();
  state.dialog.value = { kind: 'repair', review };
}
