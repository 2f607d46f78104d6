import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { RecipeState, RepairReview } from '../protocol.ts';
import { Button, submitted } from './controls.tsx';
import { replaceRecipe } from './state/editing.ts';
import { save } from './state/files.ts';
import { loadPasted } from './state/pages.ts';
import * as state from './state/store.ts';

export function Dialogs() {
  const dialog = state.dialog.value;
  switch (dialog?.kind) {
    case 'paste':
      return (
        <Modal title="Paste HTML" action="Load" onSubmit={loadPasted}>
          <textarea name="value" aria-label="HTML" placeholder="<html>…" rows={12} spellcheck={false} required />
        </Modal>
      );
    case 'save-as':
      return (
        <Modal title="Save the recipe as" action="Save" onSubmit={save}>
          <FileName value={state.file.value?.name} />
        </Modal>
      );
    case 'conflict':
      return <Conflict disk={dialog.disk} />;
    case 'command':
      return <Command command={dialog.command} />;
    case 'repair':
      return <Repair {...dialog.review} />;
    default:
      return null;
  }
}

interface ModalProps {
  title: string;
  action?: string;
  /** The dialog closes unless this throws or opens another. */
  onSubmit(value: string): unknown;
  extra?: ComponentChildren;
  children: ComponentChildren;
}

function Modal({ title, action, onSubmit, extra, children }: ModalProps) {
  const element = useRef<HTMLDialogElement>(null);
  const error = useSignal('');
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = () => element.current?.close();
  const submit = async (value: string) => {
    try {
      await onSubmit(value);
      close();
    } catch (cause) {
      error.value = state.sentence(state.messageOf(cause));
    }
  };
  return (
    <dialog ref={element} aria-label={title} onClose={() => state.openDialog(undefined)}>
      <form onSubmit={submitted(submit)}>
        <h2>{title}</h2>
        {children}
        {error.value && (
          <p class="failure" role="alert">
            {error}
          </p>
        )}
        <footer>
          {extra}
          <span class="spacer" />
          <Button onClick={close}>{action ? 'Cancel' : 'Close'}</Button>
          {action && <Button kind="primary">{action}</Button>}
        </footer>
      </form>
    </dialog>
  );
}

function FileName({ value }: { value: string | undefined }) {
  return (
    <label>
      A new file in the same folder
      <input name="value" defaultValue={value} spellcheck={false} required />
    </label>
  );
}

function Conflict({ disk }: { disk: RecipeState }) {
  const takeDisk = () => {
    state.file.value = disk;
    replaceRecipe(disk.saved?.text ?? '', `Loaded ${disk.name} as it is on disk.`);
    state.openDialog(undefined);
  };
  const extra = <Button onClick={takeDisk}>Use the file’s version</Button>;
  return (
    <Modal title={`${disk.name} has changed on disk`} action="Save as a copy" onSubmit={save} extra={extra}>
      <p>Something else has written it since it was opened here, so it was not replaced. It now reads:</p>
      <pre>{disk.saved?.text}</pre>
      <FileName value={disk.name.replace(/(\.\w+)?$/, '-copy$&')} />
    </Modal>
  );
}

function Command({ command }: { command: string }) {
  const isSaved = state.isSaved.value;
  const copy = async () => {
    await navigator.clipboard.writeText(command);
    if (isSaved || (await save())) state.notice.value = { message: 'The command is on the clipboard.' };
  };
  return (
    <Modal title="The same on the command line" action={isSaved ? 'Copy' : 'Save and copy'} onSubmit={copy}>
      <p>Run this in the folder where you started the workbench, or from a nightly job.</p>
      <pre>{command}</pre>
      {/^tagsift extract /m.test(command) && <p>The pages that you dropped or pasted must be files in that folder.</p>}
    </Modal>
  );
}

const percent = (share: number) => `${Math.round(share * 100)}%`;

function Repair({ text, proposals, unsure }: RepairReview) {
  const apply = () =>
    replaceRecipe(text, 'The repair is in the editor, with the old selectors as fallbacks. Save to keep it.');
  const title = proposals.length > 0 ? 'Proposed repair' : unsure.length > 0 ? 'No sure repair' : 'Nothing to repair';
  return (
    <Modal title={title} action={proposals.length > 0 ? 'Apply' : undefined} onSubmit={apply}>
      {proposals.length + unsure.length === 0 && (
        <p>Every field works on the loaded pages as it did in the snapshot.</p>
      )}
      {proposals.map(({ field, problem, selector, regex, score, lead, before, after }) => (
        <section key={field} class="proposal">
          <h3>
            {field} <code>{selector}</code>
          </h3>
          <p>
            {state.sentence(problem)}. Likeness {percent(score)}, {Math.round(lead * 100)} points ahead of the next
            best.
          </p>
          <dl>
            {regex !== null && (
              <>
                <dt>Regex</dt>
                <dd>
                  <code>{regex}</code>
                </dd>
              </>
            )}
            <dt>Before</dt>
            <dd>{before.join(' · ')}</dd>
            <dt>After</dt>
            <dd>{after.join(' · ')}</dd>
          </dl>
        </section>
      ))}
      {unsure.map(({ field, reason }) => (
        <section key={field} class="proposal">
          <h3>{field}</h3>
          <p>No proposal: {reason}.</p>
        </section>
      ))}
    </Modal>
  );
}
