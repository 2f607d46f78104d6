import type { RecipeState } from '../../protocol.ts';
import { Button } from '../controls.tsx';
import { openRecipe, save, takeFileVersion } from '../state/files.ts';
import * as state from '../state/store.ts';
import { Modal } from './modal.tsx';

const saveAs = (name: string) => save({ name });

function FileName({ value }: { value: string | undefined }) {
  return (
    <label>
      A new file in the same folder
      <input name="value" defaultValue={value} spellcheck={false} required />
    </label>
  );
}

export function SaveAs() {
  return (
    <Modal title="Save the recipe as" action="Save" onSubmit={saveAs}>
      <FileName value={state.file.value?.name} />
    </Modal>
  );
}

export function Conflict({ disk }: { disk: RecipeState }) {
  const replace = async () => {
    if (!(await save({ version: disk.saved?.version }))) throw new Error('it has changed again; read it once more');
  };
  const others = { 'Use the file’s version': takeFileVersion, 'Replace it': replace };
  return (
    <Modal title={`${disk.name} has changed on disk`} action="Save as a copy" onSubmit={saveAs} others={others}>
      <p>Something else has written it since it was opened here, so it was not replaced. It now reads:</p>
      <pre>{disk.saved?.text}</pre>
      <FileName value={disk.name.replace(/(\.\w+)?$/, '-copy$&')} />
    </Modal>
  );
}

export function Open({ names }: { names: string[] }) {
  const open = (name: string) => {
    state.openDialog(undefined);
    state.attempt(() => openRecipe(name));
  };
  return (
    <Modal title="Open a recipe" others={{ 'New recipe': () => openRecipe(undefined) }}>
      <p>
        {names.length === 0 && 'This folder has no other recipe. '}
        The text, pages and crawl of {state.file.value?.name} are kept for when you come back.
      </p>
      <ul class="choices">
        {names.map((name) => (
          <li key={name}>
            <Button kind="quiet" icon="file" onClick={() => open(name)}>
              {name}
            </Button>
          </li>
        ))}
      </ul>
    </Modal>
  );
}

export function Command({ command, notes }: { command: string; notes: string[] }) {
  const isSaved = state.isSaved.value;
  const copy = async () => {
    await navigator.clipboard.writeText(command);
    if (isSaved || (await save()))
      state.notice.value = { message: ['The command is on the clipboard.', ...notes].join(' ') };
  };
  return (
    <Modal title="The same on the command line" action={isSaved ? 'Copy' : 'Save and copy'} onSubmit={copy}>
      <p>Run this in the folder where you started the workbench, or from a nightly job.</p>
      <pre>{command}</pre>
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
    </Modal>
  );
}
