import { useEffect, useState } from 'preact/hooks';
import { counted } from '../../protocol.ts';
import { Button, Empty, Switch } from '../controls.tsx';
import { download } from '../state/crawling.ts';
import * as state from '../state/store.ts';
import { EarlierRunBar, FieldBar, Messages, OriginBar, RunBar } from './details.tsx';
import { Grid } from './grid.tsx';

const SPINNER_DELAY_MS = 400;

const FORMAT_NAMES: Record<string, string> = {
  csv: 'CSV',
  xlsx: 'Excel',
  json: 'JSON',
  jsonl: 'JSON Lines',
  tsv: 'TSV',
  xml: 'XML',
  sqlite: 'SQLite',
  parquet: 'Parquet',
};

export function ResultsPane() {
  const [preview, table, field, origin] = [
    state.preview.value,
    state.table.value,
    state.field.value,
    state.origin.value,
  ];
  const run = state.resultsTab.value === 'run' ? state.run.value : undefined;
  const count = table?.rows.length ?? 0;
  const isStale = run ? state.isRunStale.value : state.problem.value !== undefined;
  const isBusy = !run && state.isEvaluating.value;
  const isEditable = state.syntax.value === 'native' && preview?.columns.includes(field ?? '');
  return (
    <section class={`pane results ${isStale && !run ? 'stale' : ''}`} aria-label="Results" aria-busy={isBusy}>
      <header class="bar">
        <h2>Results</h2>
        {state.run.value && (
          <Switch
            label="Results of"
            options={[
              ['preview', 'Loaded pages'],
              ['run', 'Crawl'],
            ]}
            value={state.resultsTab.value}
            onChange={(tab) => {
              state.resultsTab.value = tab;
              state.origin.value = undefined;
            }}
          />
        )}
        {!run && count > 0 && (
          <span class="note">
            {isStale
              ? 'Out of date'
              : counted(count, 'row') + (state.run.value ? '' : ` from ${counted(state.pages.value.length, 'page')}`)}
          </span>
        )}
        {isBusy && <LateSpinner />}
        <span class="spacer" />
        <FormatChoice />
        <Button
          icon="download"
          disabled={count === 0 || (isStale && !run)}
          onClick={() => state.attempt(() => download())}
        >
          Download
        </Button>
      </header>
      {run && <RunBar run={run} />}
      {run && (
        <div class="earlier-runs">
          {state.earlierRuns.value.map((earlier) => (
            <EarlierRunBar key={earlier.id} run={earlier} />
          ))}
        </div>
      )}
      {table && count > 0 ? <Grid key={state.resultsTab.value} table={table} /> : <NoRows />}
      {run && <Messages kind="failures" messages={run.failures} count={run.missed} />}
      <Messages kind="warnings" messages={(run ?? preview)?.warnings ?? []} count={run?.warned} />
      {origin ? <OriginBar origin={origin} /> : isEditable && field && <FieldBar field={field} />}
    </section>
  );
}

/** Excel takes a CSV file for UTF-8 only if it has a byte order mark. */
const CSV_FOR_EXCEL = 'csv-bom';

function FormatChoice() {
  const { format, bom } = state.output.value;
  const names = state.session.value?.formats.flatMap(({ name }) => (name === 'csv' ? [name, CSV_FOR_EXCEL] : name));
  return (
    <select
      aria-label="Format"
      value={bom ? CSV_FOR_EXCEL : format}
      onChange={({ currentTarget: { value } }) => {
        state.output.value = value === CSV_FOR_EXCEL ? { format: 'csv', bom: true } : { format: value };
      }}
    >
      {names?.map((name) => (
        <option key={name} value={name}>
          {name === CSV_FOR_EXCEL ? 'CSV for Excel' : (FORMAT_NAMES[name] ?? state.sentence(name))}
        </option>
      ))}
    </select>
  );
}

/** Quick work shows nothing, so typing does not flicker. Even a hidden animation would cost a frame every 16 ms. */
function LateSpinner() {
  const [isDue, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), SPINNER_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  return isDue ? <span class="spinner" /> : null;
}

function NoRows() {
  const preview = state.preview.value;
  const stage = state.resultsTab.value === 'run' ? state.run.value?.status.stage : undefined;
  if (stage === 'running') return <Empty title="Waiting for the first page" />;
  if (stage) return <Empty icon="table" title="The crawl gave no rows" />;
  if (!preview && !state.problem.value) return <Empty title="Reading the pages" />;
  const [title, advice] = state.problem.value
    ? ['The recipe has a mistake', 'Rows appear once it is mended.']
    : state.pages.value.length === 0
      ? ['No rows yet', 'Load a page, and click the values that you want.']
      : preview?.isBlank
        ? ['No rows yet', 'Click a value on the page. Its column appears here, with a row for each one like it.']
        : [
            'The recipe finds no rows',
            'Nothing on the loaded pages matches. If the site has changed since a snapshot, try Repair.',
          ];
  return (
    <Empty icon="table" title={title}>
      {advice}
    </Empty>
  );
}
