// What follows each keystroke.
import { batch, effect } from '@preact/signals';
import type { Row } from '../../protocol.ts';
import { call, latestOnly } from './api.ts';
import * as state from './store.ts';

export function watchRecipe(): void {
  const enqueue = latestOnly();
  effect(() => {
    const request = { text: state.text.value, page: state.pageId.value };
    const pages = state.pages.value;
    const isCurrent = () => request.text === state.text.peek() && pages === state.pages.peek();
    state.isEvaluating.value = true;
    enqueue(async () => {
      const preview = await call('preview', request).catch((error) => ({
        problem: { message: state.messageOf(error) },
      }));
      batch(() => {
        if ('syntax' in preview) state.syntax.value = preview.syntax;
        if ('rows' in preview && !preview.problem) state.preview.value = { ...preview, page: request.page };
        if (!isCurrent()) return;
        state.problem.value = preview.problem;
        state.isEvaluating.value = false;
      });
    });
  });
  state.text.subscribe(() => {
    state.origin.value = undefined;
    state.spotlight.value = undefined;
    if (state.run.peek()?.status.stage !== 'running') state.resultsTab.value = 'preview';
  });
}

export function watchSelector(): void {
  const enqueue = latestOnly();
  effect(() => {
    const [selector, page] = [state.selector.value.trim(), state.pageId.value];
    enqueue(() =>
      state.attempt(async () => {
        state.found.value = selector && page !== undefined ? await call('query', { selector, page }) : undefined;
      }),
    );
  });
}

/** Shows where a cell's value came from. `load` fetches the page of a crawled row. */
export function showOrigin(row: Row, column: string, load: (url: string) => Promise<number | undefined>): void {
  state.attempt(async () => {
    const { page: source, index } = row;
    const page =
      typeof source === 'number'
        ? source
        : (state.pages.value.find(({ url }) => url === source)?.id ?? (await load(source)));
    if (page === undefined) return;
    const text = (state.resultsTab.value === 'run' && state.run.value?.text) || state.text.value;
    const origin = await call('origin', { text, page, index, column });
    batch(() => {
      state.pageId.value = page;
      state.origin.value = { ...origin, column };
      state.spotlight.value = { ...origin, page };
    });
  });
}
