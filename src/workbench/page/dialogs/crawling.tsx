import type { LoginForm } from '../../protocol.ts';
import { call } from '../state/api.ts';
import { processFrom } from '../state/crawling.ts';
import { logIn } from '../state/editing.ts';
import * as state from '../state/store.ts';
import { Modal } from './modal.tsx';

const SECRET_NAME = /pass|secret|token|key|pin/i;

export function Start({ start, urls }: { start: string[]; urls: string[] }) {
  const others = { 'Keep the old start': () => processFrom('kept'), 'Crawl both': () => processFrom('add') };
  return (
    <Modal
      title="Where should the crawl start?"
      action="Start from the new"
      onSubmit={() => processFrom('replace')}
      others={others}
    >
      <p>The recipe starts at:</p>
      <pre>{start.join('\n')}</pre>
      <p>From there it may not come to all the pages that you have loaded. They begin at:</p>
      <pre>{urls.join('\n')}</pre>
    </Modal>
  );
}

function Inputs({ inputs }: Pick<LoginForm, 'inputs'>) {
  return inputs.map(({ name, label, isPassword }) => (
    <label key={name}>
      {label}
      <input
        name={name}
        autocomplete="off"
        {...(isPassword ? ({ type: 'password' } as const) : ({ type: 'text' } as const))}
      />
    </label>
  ));
}

export function Login({ form }: { form: LoginForm }) {
  return (
    <Modal title={`Log in to ${new URL(form.url).host}`} action="Log in" onSubmit={(_, values) => logIn(form, values)}>
      <p>This fills in the page’s form. What you enter is written nowhere: the recipe gets variables in its place.</p>
      <Inputs inputs={form.inputs} />
    </Modal>
  );
}

export function Variables({ variables, url, text, action }: Extract<state.Dialog, { kind: 'variables' }>) {
  const give = async (_: string, values: Record<string, string>) => {
    await call('setVariables', { text, values });
    state.attempt(action);
  };
  return (
    <Modal title="The recipe needs your login" action="Continue" onSubmit={give}>
      <p>
        These are sent to <b>{url && new URL(url).origin}</b>, and kept in memory until the workbench ends.
      </p>
      <Inputs inputs={variables.map((name) => ({ name, label: name, isPassword: SECRET_NAME.test(name) }))} />
    </Modal>
  );
}
