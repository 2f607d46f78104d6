import { batch, effect } from '@preact/signals';
import { EXAMPLE_HEADING, type PageInfo } from '../../protocol.ts';
import { call, post } from './api.ts';
import { watchRecipe, watchSelector } from './live.ts';
import * as state from './store.ts';

export function startSession(): Promise<void> {
  return state.attempt(async () => {
    const session = await call('session', {});
    batch(() => {
      state.session.value = session;
      state.file.value = session.file;
      state.text.value = session.draft;
      showPages(session.pages);
    });
    watchRecipe();
    watchSelector();
    effect(() => void showView(state.pageId.value, session.viewPath));
    if (session.pages.length === 0 && session.start) await loadUrls(session.start, true);
  });
}

function showView(page: number | undefined, viewPath: string): Promise<void> {
  return state.attempt(async () => {
    state.view.value = undefined;
    if (page === undefined) return;
    const view = await call('view', { page, resourcePath: `${viewPath}/resource/${page}` });
    if (page === state.pageId.peek()) state.view.value = { ...view, page };
  });
}

function showPages(pages: PageInfo[], wanted = state.pageId.value): void {
  batch(() => {
    const isExample = ({ kind }: PageInfo) => kind === 'example';
    if (state.pages.value.some(isExample) && !pages.some(isExample)) leaveExample();
    state.pages.value = pages;
    state.pageId.value = (pages.find(({ id }) => id === wanted) ?? pages[0])?.id;
  });
}

function leaveExample(): void {
  if (!state.hasTyped.value && state.text.value.startsWith(EXAMPLE_HEADING)) state.text.value = '';
  state.run.value = undefined;
  state.resultsTab.value = 'preview';
  state.field.value = undefined;
}

/** One that fails does not stop the others. Gives the first that was loaded. */
async function load(sources: { name: string; get(): Promise<PageInfo> }[]): Promise<PageInfo | undefined> {
  const failures: string[] = [];
  let first: PageInfo | undefined;
  state.notice.value = undefined;
  state.loading.value = [...state.loading.value, ...sources.map(({ name }) => name)];
  for (const { name, get } of sources) {
    try {
      const page = await get();
      first ??= page;
      showPages((await call('session', {})).pages, first.id);
    } catch (error) {
      failures.push(`Could not load ${name}: ${state.messageOf(error)}.`);
      state.notice.value = { message: failures.slice(0, 3).join(' '), isError: true };
    }
    state.loading.value = state.loading.value.toSpliced(state.loading.value.indexOf(name), 1);
  }
  return first;
}

function withScheme(address: string): string {
  if (/^[a-z][\w+.-]*:(?!\d)/i.test(address)) return address;
  return `${/^(?:localhost|[\d.]+)(?:[:/]|$)/.test(address) ? 'http' : 'https'}://${address}`;
}

export function loadUrls(typed: string, isCrawled = false): Promise<PageInfo | undefined> {
  const names = typed.split(/\s+/).filter(Boolean);
  return load(names.map((name) => ({ name, get: () => call('fetchPage', { url: withScheme(name), isCrawled }) })));
}

async function upload(body: BodyInit, details: Record<string, string>): Promise<PageInfo> {
  return (await post(`upload?${new URLSearchParams(details)}`, body)).json();
}

export function loadFiles(files: Iterable<File>): Promise<unknown> {
  return load(Array.from(files, (file) => ({ name: file.name, get: () => upload(file, { name: file.name }) })));
}

export function loadPasted(html: string): Promise<unknown> {
  let name = 'pasted.html';
  for (let number = 2; state.pages.value.some((page) => page.name === name); number++) name = `pasted-${number}.html`;
  return load([{ name, get: () => upload(html, { name, type: 'text/html; charset=utf-8' }) }]);
}

export function closePage(page: number): Promise<void> {
  return state.attempt(async () => {
    await call('closePage', { page });
    showPages(state.pages.value.filter(({ id }) => id !== page));
  });
}
