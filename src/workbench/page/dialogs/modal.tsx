import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button, submitted } from '../controls.tsx';
import * as state from '../state/store.ts';

interface ModalProps {
  title: string;
  action?: string;
  /** The dialog closes unless this throws or opens another. */
  onSubmit?(value: string, all: Record<string, string>): unknown;
  /** Other ways to answer. */
  others?: Record<string, () => unknown>;
  children: ComponentChildren;
}

export function Modal({ title, action, onSubmit, others = {}, children }: ModalProps) {
  const element = useRef<HTMLDialogElement>(null);
  const error = useSignal('');
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = () => element.current?.close();
  const isBusy = useSignal(false);
  const shown = useRef(state.dialog.peek());
  const answer = async (action: () => unknown) => {
    [isBusy.value, error.value] = [true, ''];
    try {
      await action();
      close();
    } catch (cause) {
      error.value = state.sentence(state.messageOf(cause));
    }
    isBusy.value = false;
  };
  return (
    <dialog
      ref={element}
      aria-label={title}
      onClose={() => state.dialog.peek()?.kind === shown.current?.kind && state.openDialog(undefined)}
    >
      <form onSubmit={submitted((value, all) => answer(() => onSubmit?.(value, all)))}>
        <h2>{title}</h2>
        {children}
        {error.value && (
          <p class="failure" role="alert">
            {error}
          </p>
        )}
        <footer>
          {Object.entries(others).map(([label, run]) => (
            <Button key={label} disabled={isBusy.value} onClick={() => answer(run)}>
              {label}
            </Button>
          ))}
          <span class="spacer" />
          <Button onClick={close}>{action ? 'Cancel' : 'Close'}</Button>
          {action && (
            <Button kind="primary" disabled={isBusy.value}>
              {action}
            </Button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
