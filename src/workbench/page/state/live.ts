// What follows each keystroke.
import { batch, computed, effect } from '@preact/signals';
import type { Row } from '../../protocol.ts';
import { call, latestOnly } from './api.ts';
import * as state from './store.ts';
import { refresh } from './sync.ts';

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

export function watchAdvice(): void {
  // A recipe with fields needs no new advice for each keystroke.
  const blankText = computed(() => (state.preview.value?.isBlank ? state.text.value : undefined));
  const shownPage = computed(() => state.view.value?.page);
  const enqueue = latestOnly();
  effect(() => {
    const [page, blank] = [shownPage.value, blankText.value];
    state.advice.value = undefined;
    if (page === undefined) return;
    enqueue(async () => {
      const advice = await call('advise', { text: blank ?? state.text.peek(), page }).catch(() => undefined);
      if (page === shownPage.peek() && blank === blankText.peek()) state.advice.value = advice;
    });
  });
}

export function showOrigin({ page, index }: Row, column: string): void {
  state.attempt(async () => {
    const isCrawled = state.resultsTab.value === 'run';
    const origin = await (isCrawled
      ? call('crawledOrigin', { page, index, column })
      : call('origin', { text: state.text.value, page, index, column }));
    if (isCrawled) await refresh(origin.page);
    batch(() => {
      state.pageId.value = origin.page;
      state.origin.value = { ...origin, column };
      state.spotlight.value = origin;
    });
  });
}
