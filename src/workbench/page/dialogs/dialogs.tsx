import { loadPasted } from '../state/pages.ts';
import * as state from '../state/store.ts';
import { Login, Start, Variables } from './crawling.tsx';
import { Command, Conflict, Open, SaveAs } from './files.tsx';
import { Modal } from './modal.tsx';
import { Repair } from './repair.tsx';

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
      return <SaveAs />;
    case 'conflict':
      return <Conflict {...dialog} />;
    case 'open':
      return <Open {...dialog} />;
    case 'start':
      return <Start {...dialog} />;
    case 'login':
      return <Login {...dialog} />;
    case 'variables':
      return <Variables {...dialog} />;
    case 'command':
      return <Command {...dialog} />;
    case 'repair':
      return <Repair {...dialog.review} />;
    default:
      return null;
  }
}
