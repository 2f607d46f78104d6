import { batch } from '@preact/signals';
import { counted, type Row, type RunUpdate } from '../../protocol.ts';
import { post } from './api.ts';
import * as state from './store.ts';

export async function process(): Promise<void> {
  const text = state.text.value;
  if (state.preview.value?.isBlank) throw new Error('first click a value on the page, to give the recipe a field');
  const response = await post('process', JSON.stringify({ text }));
  const rows: Row[] = [];
  const failures: string[] = [];
  let run: typeof state.run.value & object = {
    columns: [],
    filled: [],
    rows,
    failures,
    text,
    status: { stage: 'running', pages: 0, queued: 0, missed: 0 },
  };
  batch(() => {
    state.run.value = run;
    state.resultsTab.value = 'run';
    state.origin.value = undefined;
    state.notice.value = undefined;
  });
  try {
    for await (const line of linesOf(response)) {
      const update: RunUpdate = JSON.parse(line);
      for (const row of update.rows) rows.push(row);
      for (const failure of update.failures) failures.push(failure);
      run = { ...update, rows, failures, text };
      state.run.value = run;
    }
  } finally {
    const broken = { ...run.status, stage: 'failed', error: 'the connection to the workbench was lost' } as const;
    if (run.status.stage === 'running') state.run.value = { ...run, status: broken };
  }
}

async function* linesOf({ body }: Response): AsyncGenerator<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = chunk.value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
}

export async function download(): Promise<void> {
  const format = state.format.value;
  const response = await post(
    'download',
    JSON.stringify({ text: state.text.value, format, source: state.resultsTab.value }),
  );
  const extension = state.session.value?.formats.find(({ name }) => name === format)?.extension;
  const link = document.createElement('a');
  link.href = URL.createObjectURL(await response.blob());
  link.download = `results${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  const warning = decodeURIComponent(response.headers.get('warning') ?? '');
  const rows = counted(state.table.value?.rows.length ?? 0, 'row');
  state.notice.value = { message: `Downloaded ${rows} as ${link.download}. ${state.sentence(warning)}` };
}
