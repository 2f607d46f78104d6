import { effect } from '@preact/signals';
import { call } from './api.ts';
import { watchCrawl, watchPrices } from './crawling.ts';
import { watchAdvice, watchRecipe, watchSelector } from './live.ts';
import { loadStart } from './pages.ts';
import * as state from './store.ts';
import { followSession, refresh } from './sync.ts';

const SHOWN_PAGE = 'page';

export function startSession(): Promise<void> {
  return state.attempt(async () => {
    await refresh(Number(sessionStorage.getItem(SHOWN_PAGE)));
    followSession();
    effect(() => void showView(state.pageId.value));
    watchRecipe();
    watchSelector();
    watchAdvice();
    watchCrawl();
    watchPrices();
    await loadStart();
  });
}

function showView(page: number | undefined): Promise<void> {
  return state.attempt(async () => {
    state.view.value = undefined;
    if (page === undefined) return;
    sessionStorage.setItem(SHOWN_PAGE, String(page));
    const resourcePath = `${state.session.peek()?.viewPath}/resource/${page}`;
    const view = await call('view', { page, resourcePath }).catch((error) => ({ failure: state.messageOf(error) }));
    if (page === state.pageId.peek()) state.view.value = { ...view, page };
  });
}
