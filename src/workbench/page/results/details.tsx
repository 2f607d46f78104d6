// The strips around the table: the selected column, the selected value, and how a crawl is going.
import { counted, type EarlierRun, type RunUpdate } from '../../protocol.ts';
import { Button, Icon, submitted } from '../controls.tsx';
import { download, goBackTo, mendPrice, process, resume } from '../state/crawling.ts';
import { changeField } from '../state/editing.ts';
import { openDetail, openNextDetail } from '../state/pages.ts';
import * as state from '../state/store.ts';

const TYPES = ['text', 'number', 'integer', 'date', 'url', 'file', 'boolean', 'json'];

export function FieldBar({ field }: { field: string }) {
  const type = state.preview.value?.types[field] ?? 'text';
  return (
    <form class="bar field" aria-label="Selected column" onSubmit={submitted(() => {})}>
      <label>
        Name
        <input
          key={field}
          defaultValue={field}
          spellcheck={false}
          onChange={({ currentTarget }) => changeField(field, { rename: currentTarget.value })}
        />
      </label>
      <label>
        Type
        <select
          value={type}
          onChange={({ currentTarget: { value } }) => changeField(field, { type: value === 'text' ? null : value })}
        >
          {[...new Set([...TYPES, type])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <label title="Rows with the same value here are one row">
        <input
          type="checkbox"
          checked={state.preview.value?.key.includes(field)}
          onChange={({ currentTarget }) => changeField(field, { isKey: currentTarget.checked })}
        />
        Key
      </label>
      <span class="spacer" />
      {type === 'url' && <Button onClick={() => state.attempt(() => openNextDetail(field))}>Open its page</Button>}
      <Button kind="quiet" icon="bin" title="Remove column" onClick={() => changeField(field, { remove: true })} />
    </form>
  );
}

export function OriginBar({ origin }: { origin: NonNullable<typeof state.origin.value> }) {
  const { column, value, rule, reason, range } = origin;
  const isInSource = state.viewMode.value === 'source';
  const isLink = /^https?:\/\/\S+$/.test(value) && state.preview.value?.types[column] === 'url';
  const flip = () => {
    state.viewMode.value = isInSource ? 'styled' : 'source';
  };
  return (
    <div class="strip origin" aria-live="polite">
      <p>
        <strong>{value === '' ? `“${column}” is empty: ${reason}` : value}</strong>
        <span>
          {rule && <code>{rule}</code>}
          {range && ` ${rule ? 'at' : 'Its record is at'} line ${range.line}`}
          {value !== '' && reason && ` (${reason})`}
        </span>
      </p>
      {isLink && <Button onClick={() => state.attempt(() => openDetail(value))}>Open this page</Button>}
      {range && <Button onClick={flip}>{isInSource ? 'Show in the page' : 'Show in the source'}</Button>}
    </div>
  );
}

const STAGES = {
  running: 'Crawling',
  done: 'Finished',
  incomplete: 'Incomplete',
  stopped: 'Stopped',
  interrupted: 'Interrupted',
  failed: 'Failed',
};

export function RunBar({ run: { status, rows, pages, missed, needsNewCrawl, text } }: { run: RunUpdate }) {
  const { stage, queued, reasons, waiting } = status;
  const failure = state.rereadFailure.value;
  const isBusy = stage === 'running' || (state.isRunStale.value && !failure);
  const prices = state.wrongPrices.value;
  const isUnfinished = stage === 'stopped' || stage === 'interrupted' || (stage === 'failed' && pages > 0);
  const isGood = (stage === 'done' || stage === 'running') && missed === 0 && !failure && !prices?.length;
  const tone = isGood ? '' : stage === 'failed' || (stage === 'incomplete' && rows.length === 0) ? 'error' : 'caution';
  const remarks = [
    ...reasons,
    waiting,
    ...(prices ?? []).map(
      ({ column, rows, url }) =>
        `“${column}” misses the price to pay in ${counted(rows, 'row')} on sale (first at ${url})`,
    ),
    failure && `these rows are by the recipe as it was: ${failure}`,
    stage === 'running' &&
      text !== state.text.value &&
      'your changes to the recipe reach these rows when the crawl ends',
  ];
  return (
    <div class={`strip run ${tone}`} role="status">
      {isBusy || !prices ? (
        <span class="spinner" />
      ) : (
        <Icon name={stage === 'stopped' ? 'stop' : tone ? 'alert' : 'check'} />
      )}
      <p>
        <b>{STAGES[stage]}:</b> {counted(rows.length, 'row')} from {counted(pages, 'page')}
        {(stage === 'running' || isUnfinished) && queued > 0 && `, ${queued.toLocaleString('en')} to go`}
        {remarks.map(
          (remark) => remark && <span key={remark}>{/^https?:/.test(remark) ? remark : state.sentence(remark)}.</span>,
        )}
      </p>
      {stage === 'incomplete' && missed > 0 && !isBusy && (
        <Button onClick={() => state.attempt(needsNewCrawl ? process : resume)}>Try again</Button>
      )}
      {prices?.[0] && !isBusy && <Button onClick={() => mendPrice(prices[0].column)}>Take the price to pay</Button>}
      {isUnfinished && <Button onClick={() => state.attempt(resume)}>Resume</Button>}
    </div>
  );
}

export function EarlierRunBar({ run: { id, time, rows } }: { run: EarlierRun }) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  const when = new Date(time).toLocaleString('en', { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' });
  return (
    <div class="strip earlier">
      <p title="It is kept until another crawl is finished, or ends with as many rows and values">
        Earlier crawl: {counted(rows, 'row')}, at {when}
      </p>
      <Button
        kind="quiet"
        title="Show that crawl in the place of this one"
        disabled={state.run.value?.status.stage === 'running'}
        onClick={() => state.attempt(() => goBackTo(id))}
      >
        Show
      </Button>
      <Button
        kind="quiet"
        icon="download"
        title="Download the earlier crawl"
        onClick={() => state.attempt(() => download({ earlier: id }))}
      />
    </div>
  );
}

interface ListProps {
  /** Of `count` in all. */
  messages: string[];
  count?: number;
  kind: 'failures' | 'warnings';
}

export function Messages({ messages, count = messages.length, kind }: ListProps) {
  if (count === 0) return null;
  return (
    <details class={`messages ${kind}`} open={kind === 'failures' || count < 3}>
      <summary>
        {kind === 'failures' ? `${counted(count, 'page')} could not be read` : counted(count, 'warning')}
      </summary>
      <ul>
        {messages.map((message, index) => (
          <li key={index}>{message}</li>
        ))}
        {count > messages.length && <li>and {(count - messages.length).toLocaleString('en')} more</li>}
      </ul>
    </details>
  );
}
