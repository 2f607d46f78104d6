// What stands between a loaded page and its data, and the ways past it.
import type { Advice, Fetching } from '../../protocol.ts';
import { Button, Icon } from '../controls.tsx';
import { clickNode } from '../state/editing.ts';
import { setFetching } from '../state/pages.ts';
import * as state from '../state/store.ts';

const SAVED_PAGE = 'Save the page in your own browser, and drop the file here.';

const isFetched = () => state.pages.value.find(({ id }) => id === state.pageId.value)?.kind === 'fetched';
const fetchBy = (fetching: Fetching) => () => state.attempt(() => setFetching(fetching));

function adviceOn({
  obstacle,
  login,
  more,
}: Advice): [message: string, label?: string, run?: () => unknown] | undefined {
  const { render, click, scroll } = state.fetching.value;
  const mayRender = isFetched() && !(render || click || scroll);
  if (login) return ['This page asks for a login.', 'Log in', () => state.openDialog({ kind: 'login', form: login })];
  if (obstacle === 'login')
    return [
      'This page asks for a login that cannot be filled in here. Start the workbench with your browser’s cookies, or drop a saved copy here.',
    ];
  if (obstacle === 'challenge') return [`The site sent a check for robots in place of the page. ${SAVED_PAGE}`];
  if (obstacle === 'scripts' && mayRender)
    return ['Scripts seem to build this page.', 'Run its scripts', fetchBy({ render: true })];
  if (more && click === undefined)
    return [`“${more.label}” brings more rows.`, 'Load them all', fetchBy({ click: more.selector })];
  return undefined;
}

export function AdviceBar() {
  const [message, label, run] =
    (state.advice.value && state.loading.value.length === 0 && adviceOn(state.advice.value)) || [];
  return message === undefined ? null : (
    <div class="strip above caution">
      <Icon name="alert" />
      <p>{message}</p>
      {run && <Button onClick={run}>{label}</Button>}
    </div>
  );
}

/** It is under the page, which thus does not move when it comes or goes. */
export function NextPageBar() {
  const [view, preview] = [state.view.value, state.preview.value];
  const { kind, role } = state.pages.value.find(({ id }) => id === view?.page) ?? {};
  const link = view && 'next' in view ? view.next.at(0) : undefined;
  const isListing = kind === 'fetched' && role === undefined && preview?.rows.some(({ page }) => page === view?.page);
  if (!view || link === undefined || !isListing || preview?.isPaged) return null;
  return (
    <div class="strip next">
      <p>There is a next page, which the recipe does not follow yet.</p>
      <Button onClick={() => clickNode(view.page, link, 'next')}>Follow it</Button>
    </div>
  );
}

const WAYS: Record<string, [label: string, fetching: Fetching]> = {
  plain: ['No scripts', {}],
  render: ['Run scripts', { render: true }],
  scroll: ['Scroll to the end', { scroll: true }],
};

export function FetchingChoice() {
  const { render, click, scroll } = state.fetching.value;
  const way = click ? 'click' : scroll ? 'scroll' : render ? 'render' : 'plain';
  if ((!isFetched() || state.isTree.value) && way === 'plain') return null;
  return (
    <select
      aria-label="How pages are fetched"
      value={way}
      disabled={state.loading.value.length > 0}
      onChange={({ currentTarget }) => fetchBy(WAYS[currentTarget.value][1])()}
    >
      {Object.entries(WAYS).map(([name, [label]]) => (
        <option key={name} value={name}>
          {label}
        </option>
      ))}
      {click && <option value="click">Click for more</option>}
    </select>
  );
}
