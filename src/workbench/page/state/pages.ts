import type { Fetching, PageInfo } from '../../protocol.ts';
import { addressesIn } from './addresses.ts';
import { call, post } from './api.ts';
import { textSent } from './draft.ts';
import * as state from './store.ts';
import { refresh } from './sync.ts';

interface Source {
  name: string;
  get(signal: AbortSignal): Promise<PageInfo & { warning?: string }>;
}

/** Shows that pages are on their way, until they have come or the user cancels. */
export async function whileLoading<Result>(
  count: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const load = { count, canceller: new AbortController() };
  state.loading.value = [...state.loading.value, load];
  try {
    await textSent();
    return await work(load.canceller.signal);
  } finally {
    state.loading.value = state.loading.value.filter((one) => one !== load);
  }
}

export function cancelLoading(): void {
  for (const { canceller } of state.loading.value) canceller.abort();
}

/** One that fails does not stop the others. Gives the first that was loaded. */
function load(sources: Source[]): Promise<PageInfo | undefined> {
  state.notice.value = undefined;
  return whileLoading(sources.length, async (signal) => {
    const failures: string[] = [];
    let first: PageInfo | undefined;
    for (const { name, get } of sources) {
      try {
        const { warning, ...page } = await get(signal);
        first ??= page;
        await refresh(first.id);
        state.resultsTab.value = 'preview';
        if (warning) failures.push(`In ${name}, ${warning}.`);
      } catch (error) {
        if (signal.aborted) break;
        failures.push(`Could not load ${name}: ${state.messageOf(error)}.`);
      }
      if (failures.length > 0) state.notice.value = { message: failures.slice(0, 3).join(' '), isError: true };
    }
    if (signal.aborted) state.notice.value = { message: 'Loading was cancelled.' };
    return first;
  });
}

const fetched = (url: string, options: { isCrawled?: true; role?: 'detail' } = {}): Source => ({
  name: url.replace(/\/\/[^/@]*@/, '//'),
  get: (signal) => call('fetchPage', { url, ...options }, signal),
});

/** Asks for the variables of the recipe's login first, if any are missing. */
export async function withVariables(action: () => Promise<unknown>, text = state.text.value): Promise<void> {
  const { variables, url } = await call('needs', { text });
  if (variables.length === 0) await action();
  else state.dialog.value = { kind: 'variables', variables, url, text, action };
}

export const loadUrls = (typed: string) => load(addressesIn(typed).map((url) => fetched(url)));

/** A recipe that has no page loaded shows the first of its crawl. */
export async function loadStart(): Promise<void> {
  if (state.pages.value.length > 0) return;
  const { start } = await call('needs', { text: state.text.value });
  if (start === undefined) return;
  await withVariables(async () => {
    if (await load([fetched(start, { isCrawled: true })])) return;
    // Pressing this is as good as typing the address.
    const actions = [{ label: `Load ${new URL(start).host}`, run: () => loadUrls(start) }];
    if (state.notice.value?.isError) state.notice.value = { ...state.notice.value, actions };
  });
}

export async function openDetail(url: string): Promise<void> {
  await withVariables(async () => {
    if (await load([fetched(url, { isCrawled: true, role: 'detail' })])) state.field.value = undefined;
  });
}

export async function openNextDetail(field: string): Promise<void> {
  await openDetail((await call('nextDetail', { text: state.text.value, field })).url);
}

/** Fetches the loaded pages again, in another way. */
export async function setFetching(fetching: Fetching): Promise<void> {
  state.notice.value = undefined;
  await whileLoading(1, (signal) => call('refetch', { fetching }, signal));
  await refresh();
  const how = fetching.click ? 'clicks the button' : fetching.scroll ? 'scrolls' : undefined;
  const until = how ? `, and ${how} until no more comes` : '';
  const message =
    fetching.render || how
      ? `A browser now runs each page's scripts${until}.`
      : 'Pages are now read as the site sends them.';
  state.notice.value = { message };
}

const uploaded = (body: BodyInit, details: { name: string; type?: string }): Source => ({
  name: details.name,
  get: async (signal) => (await post(`upload?${new URLSearchParams(details)}`, body, { signal })).json(),
});

export function loadFiles(files: Iterable<File>): Promise<unknown> {
  return load(Array.from(files, (file) => uploaded(file, { name: file.name })));
}

export function loadPasted(html: string): Promise<unknown> {
  const [extension, type] = /^\s*[[{]/.test(html)
    ? ['json', 'application/json']
    : /^\s*<(?:\?xml|rss|feed)\b(?![\s\S]*<html)/.test(html)
      ? ['xml', 'application/xml']
      : ['html', 'text/html'];
  let name = `pasted.${extension}`;
  for (let number = 2; state.pages.value.some((page) => page.name === name); number++)
    name = `pasted-${number}.${extension}`;
  return load([uploaded(html, { name, type: `${type}; charset=utf-8` })]);
}

export function closePage(page: number): Promise<void> {
  return state.attempt(() => call('closePage', { page }).then(() => refresh()));
}
