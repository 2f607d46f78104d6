import { useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { Button, Empty, Icon } from './controls.tsx';
import { Dialogs } from './dialogs/dialogs.tsx';
import { RecipePane } from './editor/recipe-pane.tsx';
import { ResultsPane } from './results/results-pane.tsx';
import { Splitter } from './splitter.tsx';
import { edit, travel } from './state/editing.ts';
import { save } from './state/files.ts';
import { loadFiles } from './state/pages.ts';
import * as state from './state/store.ts';
import { Toolbar } from './toolbar.tsx';
import { PagePane } from './view/page-pane.tsx';

export function App() {
  useEffect(() => addEventListener('keydown', onShortcut), []);
  return (
    <>
      <Toolbar />
      {!state.isConnected.value && (
        <div class="strip error ended" role="alert">
          <Icon name="alert" />
          <p>
            The workbench has ended. Your work until then is kept: run “tagsift workbench” again, and go on in the tab
            that it opens.
          </p>
        </div>
      )}
      <main>
        <div class="column">
          <PagePane />
          <NoticeBar />
        </div>
        <Splitter label="Width of the page" vertical start={54} />
        <div class="column stacked">
          <RecipePane />
          <Splitter label="Height of the recipe" start={38} />
          <ResultsPane />
        </div>
      </main>
      <Dialogs />
      <DropZone />
    </>
  );
}

function onShortcut(event: KeyboardEvent): void {
  if (event.key === 'Escape') for (const one of [state.field, state.origin, state.spotlight]) one.value = undefined;
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  // A field has a history of its own.
  const isInField = (event.target as Element).closest?.('input:not([type=checkbox]), textarea, dialog');
  if (key === 's') state.attempt(() => save());
  else if (key === 'z' && !isInField) travel(event.shiftKey ? 'redo' : 'undo');
  else if (key === 'y' && !isInField) travel('redo');
  else return;
  event.preventDefault();
}

function hint(): string {
  if (state.pages.value.length === 0) return 'Load a page to begin.';
  if (state.viewMode.value === 'source') return 'Click a value in the results to see it in the source.';
  if (state.syntax.value !== 'native') return 'Click a value in the results to see where it came from.';
  if (state.pages.value.find(({ id }) => id === state.pageId.value)?.role === 'detail')
    return 'This is the page of one row. Click its values to add them to every row.';
  if (state.preview.value?.isBlank) return 'Click a value that you want, such as a name or a price.';
  return 'Click a value to add a column, or a “next” link to follow the pages.';
}

function NoticeBar() {
  const notice = state.notice.value;
  const starters = state.advice.value?.starters.map(({ label, edit: starter }) => ({
    label,
    run: () => edit(async () => starter),
  }));
  const actions = notice?.actions ?? starters ?? [];
  return (
    <div class={`notice ${notice?.isError ? 'error' : notice ? 'news' : ''}`}>
      <Icon name={notice?.isError ? 'alert' : notice ? 'check' : 'pointer'} />
      <output>{notice?.message ?? hint()}</output>
      <div class="actions">
        {actions.map(({ label, run }) => (
          <Button key={label} onClick={run}>
            {label}
          </Button>
        ))}
        <span class="history">
          <Button
            kind="quiet"
            icon="undo"
            title="Undo"
            repeats
            disabled={!state.canUndo.value}
            onClick={() => travel('undo')}
          />
          <Button
            kind="quiet"
            icon="redo"
            title="Redo"
            repeats
            disabled={!state.canRedo.value}
            onClick={() => travel('redo')}
          />
        </span>
      </div>
    </div>
  );
}

function DropZone() {
  const isDragging = useSignal(false);
  useEffect(() => {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      isDragging.value = event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null);
      if (event.type === 'drop') loadFiles(event.dataTransfer.files);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag, true);
  }, [isDragging]);
  return (
    <div class="drop-zone" hidden={!isDragging.value}>
      <Empty icon="file" title="Drop saved pages here" />
    </div>
  );
}
