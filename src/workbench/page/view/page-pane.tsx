import { useEffect, useRef } from 'preact/hooks';
import { Button, Empty, Switch } from '../controls.tsx';
import { cancelLoading, closePage } from '../state/pages.ts';
import * as state from '../state/store.ts';
import { AdviceBar, FetchingChoice, NextPageBar } from './advice.tsx';
import { Frame } from './frame.tsx';
import { QueryBox } from './query-box.tsx';
import { Source } from './source.tsx';

type Mode = typeof state.viewMode.value;

const SOURCE: [Mode, string] = ['source', 'Source'];
const TREE_MODES: [Mode, string][] = [['styled', 'Tree'], SOURCE];
const PAGE_MODES: [Mode, string, string?][] = [
  ['styled', 'Styled'],
  ['plain', 'Plain', 'Without its styles, to reach what they hide'],
  SOURCE,
];

export function PagePane() {
  const [mode, isTree] = [state.viewMode.value, state.isTree.value];
  return (
    <section class="pane page" aria-label="Page">
      <header class="bar">
        <h2>Page</h2>
        <Tabs />
        <FetchingChoice />
        <Switch
          label="Show the page as"
          options={isTree ? TREE_MODES : PAGE_MODES}
          value={isTree && mode === 'plain' ? 'styled' : mode}
          onChange={(mode) => {
            state.viewMode.value = mode;
          }}
        />
      </header>
      <LoadingBar />
      <AdviceBar />
      <Content />
      <NextPageBar />
      {state.pages.value.length > 0 && <QueryBox />}
    </section>
  );
}

function Tabs() {
  const list = useRef<HTMLUListElement>(null);
  const current = state.pageId.value;
  useEffect(
    () => list.current?.querySelector('.current')?.scrollIntoView({ inline: 'nearest', block: 'nearest' }),
    [current],
  );
  return (
    <ul class="tabs" aria-label="Loaded pages" ref={list}>
      {state.pages.value.map(({ id, name, url, role }) => (
        <li key={id} class={id === current ? 'current' : ''}>
          {role && <span class="role">{role === 'detail' ? 'Row' : 'Crawled'}</span>}
          <button
            type="button"
            class="name"
            // Addresses differ at their ends, so it is the start that is cut.
            dir={url ? 'rtl' : 'ltr'}
            title={`${url ?? name}${role === 'crawled' ? ', as the crawl read it' : ''}`}
            aria-current={id === current}
            onClick={() => {
              state.pageId.value = id;
            }}
          >
            <bdi>{name}</bdi>
          </button>
          <Button kind="quiet" icon="close" repeats title={`Close ${name}`} onClick={() => closePage(id)} />
        </li>
      ))}
    </ul>
  );
}

function LoadingBar() {
  const count = state.loading.value.reduce((sum, load) => sum + load.count, 0);
  return count === 0 ? null : (
    <div class="strip above">
      <span class="spinner" />
      <p>Loading{count > 1 && ` ${count} pages`}…</p>
      <Button onClick={cancelLoading}>Cancel</Button>
    </div>
  );
}

function Content() {
  const view = state.view.value;
  const mode = state.viewMode.value;
  if (view && 'failure' in view)
    return (
      <Empty icon="alert" title="This page cannot be read">
        {state.sentence(view.failure)}. Close it, and load a whole copy.
      </Empty>
    );
  if (view && mode === 'source') return <Source source={view.source} page={view.page} />;
  if (view) return <Frame key={`${view.page} ${mode}`} view={view} isPlain={mode === 'plain' && !view.isTree} />;
  if (!state.session.value || state.pages.value.length > 0) return <Empty title="Loading the page" />;
  return (
    <Empty icon="file" title="No page yet">
      Paste a URL above, or drop saved pages here.
    </Empty>
  );
}
