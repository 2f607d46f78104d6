import { Button, Icon } from '../controls.tsx';
import { reviewRepair, save, showCommand, takeSnapshot } from '../state/files.ts';
import * as state from '../state/store.ts';
import { Editor } from './editor.tsx';

const TOOLS = [
  ['Snapshot', 'Keep the loaded pages and their records as a baseline', () => takeSnapshot()],
  ['Repair', 'Fetch the loaded pages again, compare them with the snapshot, and propose new selectors', reviewRepair],
  ['Command', 'Show the command that does the same', showCommand],
] as const;

export function RecipePane() {
  const problem = state.problem.value;
  const isUsable = !problem && state.preview.value?.isBlank === false;
  const isUnsaved = !state.isSaved.value && state.text.value !== '';
  return (
    <section class="pane" aria-label="Recipe editor">
      <header class="bar">
        <h2>Recipe</h2>
        <button
          type="button"
          class="file"
          title={`${state.file.value?.path}: save under another name`}
          onClick={() => state.openDialog({ kind: 'save-as' })}
        >
          {state.file.value?.name}
        </button>
        {isUnsaved && <span class="unsaved" role="img" aria-label="Not saved" title="Not saved" />}
        <span class="spacer" />
        {TOOLS.map(([label, title, action]) => (
          <Button key={label} kind="quiet" title={title} disabled={!isUsable} onClick={() => state.attempt(action)}>
            {label}
          </Button>
        ))}
        <Button title="Ctrl+S" onClick={() => state.attempt(() => save())}>
          Save
        </Button>
      </header>
      <Editor />
      {state.notKept.value && (
        <div class="strip caution">
          <Icon name="alert" />
          <p>Unsaved work ends with this workbench: {state.notKept}.</p>
        </div>
      )}
      {problem && (
        <div class="strip error" role="alert">
          <Icon name="alert" />
          <p>
            <strong>
              {problem.line ? `Line ${problem.line}: ${problem.message}` : state.sentence(problem.message)}
            </strong>
            {problem.hint && <span>{state.sentence(problem.hint)}</span>}
          </p>
        </div>
      )}
    </section>
  );
}
