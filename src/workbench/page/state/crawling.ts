import { batch, computed, effect } from '@preact/signals';
import { counted, type RowSource, type WrongPrices } from '../../protocol.ts';
import { call, post } from './api.ts';
import { edit, settled } from './editing.ts';
import { withVariables } from './pages.ts';
import * as state from './store.ts';

const FREEING_DELAY_MS = 60_000;

export async function process(): Promise<void> {
  await settled();
  if (state.preview.value?.isBlank && !state.isEvaluating.value)
    throw new Error('first click a value on the page, to give the recipe a field');
  const { start, urls } = await call('unreached', { text: state.text.value });
  if (urls.length > 0) state.dialog.value = { kind: 'start', start, urls };
  else await processFrom('kept');
}

export async function processFrom(mode: 'kept' | 'add' | 'replace'): Promise<void> {
  if (mode !== 'kept') await edit((text) => call('setStart', { text, mode }));
  await withVariables(() => showCrawl(call('process', { text: state.text.value })));
}

export const resume = () => withVariables(() => showCrawl(call('resume', {})), state.run.value?.text);

export const goBackTo = (id: string) => showCrawl(call('goBack', { id }));

async function showCrawl(starting: Promise<unknown>): Promise<void> {
  await starting;
  batch(() => {
    if (state.run.value) state.resultsTab.value = 'run';
    state.origin.value = undefined;
    state.field.value = undefined;
    state.notice.value = undefined;
  });
}

/** The table of a crawl that has ended follows the recipe, while it is in view. */
export function watchCrawl(): void {
  const wanted = computed(() =>
    state.resultsTab.value === 'run' && state.isRunStale.value ? state.text.value : undefined,
  );
  effect(() => {
    const text = wanted.value;
    state.rereadFailure.value = undefined;
    if (text === undefined) return;
    call('reread', { text }).catch((error) => {
      if (text === wanted.peek()) state.rereadFailure.value = state.messageOf(error).split('\n', 1)[0];
    });
  });
}

export function watchPrices(): void {
  const ended = computed(() => (state.run.value?.status.stage === 'running' ? undefined : state.run.value?.id));
  effect(() => {
    const id = ended.value;
    state.wrongPrices.value = undefined;
    if (id === undefined) return;
    state.attempt(async () => {
      const show = (found: WrongPrices[]) => {
        if (id === ended.peek()) state.wrongPrices.value = found;
      };
      await call('wrongPrices', {}).then(show, (error) => {
        show([]);
        if (id === ended.peek()) throw new Error(`the prices could not be checked: ${state.messageOf(error)}`);
      });
    });
  });
}

export const mendPrice = (column: string) => edit((text) => call('mendPrice', { text, column }));

export async function download(source: RowSource = state.resultsTab.value): Promise<void> {
  await settled();
  const { format, bom } = state.output.value;
  const response = await post('download', JSON.stringify({ text: state.text.value, format, bom, source }));
  const extension = state.session.value?.formats.find(({ name }) => name === format)?.extension;
  const link = document.createElement('a');
  link.href = URL.createObjectURL(await response.blob());
  link.download = `results${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), FREEING_DELAY_MS);
  const warning = decodeURIComponent(response.headers.get('warning') ?? '');
  const rows = counted(Number(response.headers.get('rows')), 'row');
  const run = state.run.value;
  state.notice.value = {
    message: `Downloaded ${rows}${extentOf(source)} as ${link.download}. ${state.sentence(warning)}`,
    actions:
      run && source === 'preview'
        ? [{ label: 'Download the crawl', run: () => state.attempt(() => download('run')) }]
        : [],
  };
}

function extentOf(source: RowSource): string {
  const stage = state.run.value?.status.stage;
  if (typeof source === 'object') return ' of an earlier crawl';
  if (source === 'preview') return stage ? ' of the loaded pages' : '';
  return stage === 'done' ? '' : ' of an incomplete crawl';
}
