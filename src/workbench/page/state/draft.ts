// The recipe's text. The server has it and its history; a tab is ahead of that only until its last change arrives.
import { batch } from '@preact/signals';
import type { DraftState } from '../../protocol.ts';
import { call, post } from './api.ts';
import * as state from './store.ts';

const TAB = crypto.randomUUID();
/** A keystroke's results come first. A tab that is closed meanwhile sends its text as it goes. */
const TYPING_DELAY_MS = 200;

const unsent: { text: string; typist?: string }[] = [];
let sending: Promise<void> | undefined;
let revision = 0;

addEventListener('pagehide', () => {
  if (unsent.length > 0) post('edit', JSON.stringify(unsent.at(-1)), { keepalive: true });
});

export function showDraft(draft: DraftState): void {
  if (unsent.length > 0 || draft.revision <= revision) return;
  revision = draft.revision;
  batch(() => {
    // A notice's actions go back to an earlier text, and would throw away what has been written since.
    if (draft.text !== state.text.value) state.notice.value = undefined;
    state.text.value = draft.text;
    state.canUndo.value = draft.canUndo;
    state.canRedo.value = draft.canRedo;
  });
}

export function setText(text: string, isTyped = false): void {
  if (text === state.text.value) return;
  state.text.value = text;
  unsent.push({ text, typist: isTyped ? TAB : undefined });
  sending ??= state.attempt(send);
}

async function send(): Promise<void> {
  try {
    while (unsent.length > 0) {
      if (unsent[0].typist) await new Promise((resolve) => setTimeout(resolve, TYPING_DELAY_MS));
      // Of several keystrokes in a row, the last is enough.
      while (unsent[0].typist && unsent[1]?.typist) unsent.shift();
      const draft = await call('edit', unsent[0]);
      unsent.shift();
      showDraft(draft);
    }
  } finally {
    sending = undefined;
  }
}

/** Resolves once the server has the text. */
export const textSent = async () => void (await sending);

export function typeRecipe(text: string): void {
  batch(() => {
    setText(text, true);
    state.notice.value = undefined;
    // A crawl's table cannot follow each keystroke.
    if (state.run.value?.status.stage !== 'running') state.resultsTab.value = 'preview';
  });
}
