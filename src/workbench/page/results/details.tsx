// The strips around the table: the selected column, the selected value, and how a crawl is going.
import { counted } from '../../protocol.ts';
import { Button, Icon, submitted } from '../controls.tsx';
import { changeField } from '../state/editing.ts';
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
      <span class="spacer" />
      <Button kind="quiet" icon="close" onClick={() => changeField(field, { remove: true })}>
        Remove column
      </Button>
    </form>
  );
}

export function OriginBar({ origin }: { origin: NonNullable<typeof state.origin.value> }) {
  const { column, value, rule, reason, range } = origin;
  const isInSource = state.viewMode.value === 'source';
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
      {range && <Button onClick={flip}>{isInSource ? 'Show in the page' : 'Show in the source'}</Button>}
    </div>
  );
}

const STAGES = { running: 'Crawling', done: 'Finished', stopped: 'Stopped', failed: 'Failed' };

export function RunBar({ run: { status, rows } }: { run: NonNullable<typeof state.run.value> }) {
  const { stage, pages, queued, missed, error } = status;
  const counts = `${counted(rows.length, 'row')} from ${counted(pages, 'page')}`;
  const tone = stage === 'failed' ? 'error' : missed > 0 ? 'caution' : '';
  const icon = tone ? 'alert' : stage === 'stopped' ? 'stop' : 'check';
  return (
    <div class={`strip run ${tone}`} role="status">
      {stage === 'running' ? <span class="spinner" /> : <Icon name={icon} />}
      <p>
        <b>{STAGES[stage]}:</b> {error ?? counts}
        {stage === 'running' && queued > 0 && `, ${queued.toLocaleString('en')} waiting`}
        {!error && missed > 0 && `; ${counted(missed, 'page')} could not be read`}
      </p>
    </div>
  );
}

const MOST_LISTED = 100;

export function Warnings({ messages }: { messages: string[] }) {
  if (messages.length === 0) return null;
  return (
    <details class="warnings" open={messages.length < 3}>
      <summary>{counted(messages.length, 'warning')}</summary>
      <ul>
        {messages.slice(0, MOST_LISTED).map((message, index) => (
          <li key={index}>{message}</li>
        ))}
        {messages.length > MOST_LISTED && <li>and {(messages.length - MOST_LISTED).toLocaleString('en')} more</li>}
      </ul>
    </details>
  );
}
