import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Cell, NO_SUCH_FIELD, type Row, type Table } from '../../protocol.ts';
import { hueOf } from '../controls.tsx';
import { showOrigin } from '../state/live.ts';
import * as state from '../state/store.ts';

/** Only the rows in view are drawn, so all have this height. The style sheet has it too. */
const ROW_HEIGHT = 30;
const HEADER_HEIGHT = 50;
const SPARE_ROWS = 6;
const COLUMN_WIDTH = 124;
const MISSING: Cell = { why: NO_SUCH_FIELD };

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [Number.NEGATIVE_INFINITY, 0],
  End: [Number.POSITIVE_INFINITY, 0],
};

const within = (value: number, count: number) => Math.max(0, Math.min(count - 1, value));

export function Grid({ table: { columns, filled, unread, rows } }: { table: Table }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const height = useHeight(scroller);
  const [cursor, setCursor] = useState({ row: 0, column: 0 });
  const first = within(topRow - SPARE_ROWS, rows.length);
  const shown = rows.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS);
  // One cell is always a stop for the Tab key.
  const stop = { row: first + within(cursor.row - first, shown.length), column: within(cursor.column, columns.length) };

  const wantsFocus = useRef(false);
  useLayoutEffect(() => {
    if (wantsFocus.current) scroller.current?.querySelector<HTMLElement>('td [tabindex="0"]')?.focus();
    wantsFocus.current = false;
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const move = MOVES[event.key];
    const box = scroller.current;
    if (!move || !box) return;
    event.preventDefault();
    const row = within(stop.row + move[0], rows.length);
    const lowest = (row + 1) * ROW_HEIGHT + HEADER_HEIGHT - box.clientHeight;
    box.scrollTop = Math.min(row * ROW_HEIGHT, Math.max(box.scrollTop, lowest));
    wantsFocus.current = true;
    setTopRow(Math.floor(box.scrollTop / ROW_HEIGHT));
    setCursor({ row, column: within(stop.column + move[1], columns.length) });
  };

  const cell = (row: Row, place: number, column: number) => {
    const value = row.cells[column] ?? MISSING;
    const isStop = place === stop.row && column === stop.column;
    const isUrl = typeof value === 'string' && /^https?:\/\/\S+$/.test(value);
    const open = () => {
      setCursor({ row: place, column });
      showOrigin(row, columns[column]);
    };
    return (
      <td key={column} class={typeof value === 'string' ? '' : 'void'}>
        <button
          type="button"
          class={isUrl ? 'url' : undefined}
          tabIndex={isStop ? 0 : -1}
          aria-current={place === cursor.row && isStop && state.origin.value !== undefined}
          title={typeof value === 'string' ? undefined : value.why}
          onClick={open}
          onKeyDown={onKeyDown}
        >
          {isUrl ? <bdi>{value}</bdi> : typeof value === 'string' ? value : value.why}
        </button>
      </td>
    );
  };

  return (
    <div
      class="grid"
      ref={scroller}
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <table
        aria-label="Results"
        aria-rowcount={rows.length + 1}
        style={{ minWidth: `${columns.length * COLUMN_WIDTH}px` }}
      >
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col" class="number" style={{ width: `${rows.length.toString().length + 3}ch` }}>
              <span class="unseen">Row</span>
            </th>
            {columns.map((name, column) => (
              <Heading
                key={name}
                name={name}
                hue={hueOf(column)}
                filled={filled[column]}
                total={rows.length - unread[column]}
              />
            ))}
          </tr>
        </thead>
        <tbody
          style={{
            '--above': `${first * ROW_HEIGHT}px`,
            '--below': `${(rows.length - first - shown.length) * ROW_HEIGHT}px`,
          }}
        >
          {shown.map((row, index) => (
            <tr key={first + index} aria-rowindex={first + index + 2}>
              <th scope="row" class="number">
                {first + index + 1}
              </th>
              {columns.map((_, column) => cell(row, first + index, column))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function useHeight(element: RefObject<HTMLElement | null>): number {
  const [height, setHeight] = useState(innerHeight);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setHeight(contentRect.height));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return height;
}

function Heading({ name, hue, filled, total }: { name: string; hue: number; filled: number; total: number }) {
  // Neither end of the scale is reached by rounding.
  const percent = filled === 0 ? 0 : Math.max(1, Math.floor((100 * filled) / total));
  const isSelected = state.field.value === name;
  const cell = useRef<HTMLTableCellElement>(null);
  // A new column may lie beyond the pane's edge.
  useLayoutEffect(() => {
    const grid = cell.current?.closest('.grid');
    const beyond = (cell.current?.getBoundingClientRect().right ?? 0) - (grid?.getBoundingClientRect().right ?? 0);
    if (isSelected && beyond > 0) grid?.scrollBy(beyond, 0);
  }, [isSelected]);
  const toggle = () => {
    state.field.value = isSelected ? undefined : name;
    state.origin.value = undefined;
  };
  return (
    <th ref={cell} scope="col" style={{ '--hue': hue, '--fill': `${percent}%` }}>
      <button
        type="button"
        aria-pressed={isSelected}
        title={`Rows with a value: ${filled} of ${total}`}
        onClick={toggle}
      >
        <span class="name">{name}</span>
        <span class={percent === 0 ? 'rate none' : 'rate'}>
          {percent}%<span class="unseen"> filled</span>
        </span>
        <span class="fill" />
      </button>
    </th>
  );
}
