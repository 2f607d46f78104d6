// Keeps this tab showing what the server has.
import { batch, type Signal } from '@preact/signals';
import type { RunUpdate, SessionState } from '../../protocol.ts';
import { call } from './api.ts';
import { showDraft } from './draft.ts';
import * as state from './store.ts';

/** Between two looks at a session that keeps changing, as it does in a crawl. */
const PAUSE_MS = 150;

let wakeUp = () => {};

/** What depends on a signal runs again only if its value is really another. */
function update<Value>(signal: Signal<Value>, value: Value): void {
  if (JSON.stringify(signal.value) !== JSON.stringify(value)) signal.value = value;
}

export function showSession(session: SessionState, wanted = state.pageId.value): void {
  const known = state.session.value;
  const { pages } = known && known.revision > session.revision ? known : session;
  const place = state.pages.value.findIndex(({ id }) => id === wanted);
  // A page that was fetched again has a new id, and its old place.
  const shown = pages.find(({ id }) => id === wanted) ?? pages[Math.min(place, pages.length - 1)] ?? pages[0];
  batch(() => {
    state.pageId.value = shown?.id;
    if (known && known.revision >= session.revision) return;
    state.session.value = session;
    update(state.file, session.file);
    update(state.pages, pages);
    update(state.earlierRuns, session.earlierRuns);
    update(state.fetching, session.fetching);
    showDraft(session.draft);
  });
}

/** Also makes the server look at the recipe's file. */
export async function refresh(page?: number): Promise<void> {
  showSession(await call('session', {}), page);
  wakeUp();
}

function showRun(update: RunUpdate | undefined, isFirst: boolean): void {
  const known = state.run.value;
  const rows = update && known && update.firstRow > 0 ? known.rows : [];
  for (const row of update?.rows ?? []) rows.push(row);
  batch(() => {
    if (update || known) state.run.value = update && { ...update, rows };
    if (!update) state.resultsTab.value = 'preview';
    else if (!known && (isFirst ? update.text === state.text.value || update.status.stage !== 'done' : true))
      state.resultsTab.value = 'run';
  });
}

/** A hidden tab does not wait for changes, as a browser has only six connections for all of them. */
export async function followSession(): Promise<void> {
  let hiding = new AbortController();
  document.addEventListener('visibilitychange', () => document.hidden && hiding.abort());
  addEventListener('focus', () => state.isConnected.value && state.attempt(() => refresh()));
  for (let revision = 0; ; ) {
    if (document.hidden && revision > 0)
      await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
    hiding = new AbortController();
    const known = state.run.value && { id: state.run.value.id, rows: state.run.value.rows.length };
    try {
      const { session, run } = await call('watch', { revision, run: known }, hiding.signal);
      showSession(session);
      showRun(run, revision === 0);
      revision = session.revision;
    } catch {
      if (!hiding.signal.aborted) break;
    }
    await new Promise<void>((resolve) => {
      wakeUp = resolve;
      setTimeout(resolve, PAUSE_MS);
    });
  }
  state.isConnected.value = false;
}
