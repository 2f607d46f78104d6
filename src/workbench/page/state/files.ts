// The recipe's file, and what is kept beside it.
import { call } from './api.ts';
import * as state from './store.ts';

/** Gives whether the text is now on disk. */
export async function save(name?: string): Promise<boolean> {
  const version = state.file.value?.saved?.version ?? null;
  const { file, conflict } = await call('save', { text: state.text.value, version, name });
  state.dialog.value = conflict ? { kind: 'conflict', disk: file } : undefined;
  if (conflict) return false;
  state.file.value = file;
  state.notice.value = { message: `Saved ${file.path}` };
  return true;
}

export async function showCommand(): Promise<void> {
  const { command } = await call('command', { text: state.text.value, format: state.format.value });
  state.dialog.value = { kind: 'command', command };
}

export async function takeSnapshot(): Promise<void> {
  if (state.isSaved.value || (await save())) state.notice.value = await call('snapshot', {});
}

export async function reviewRepair(): Promise<void> {
  state.dialog.value = { kind: 'repair', review: await call('repair', { text: state.text.value }) };
}
