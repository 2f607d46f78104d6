import { useEffect, useRef } from 'preact/hooks';
import { Button, Empty, Switch } from '../controls.tsx';
import { closePage } from '../state/pages.ts';
import * as state from '../state/store.ts';
import { Frame } from './frame.tsx';
import { QueryBox } from './query-box.tsx';
import { Source } from './source.tsx';

export function PagePane() {
  return (
    <section class="pane page" aria-label="Page">
      <header class="bar">
        <h2>Page</h2>
        <Tabs />
        <Switch
          label="Show the page as"
          options={[
            ['styled', 'Rendered'],
            ['plain', 'Plain', 'Without its styles, to reach what they hide'],
            ['source', 'Source'],
          ]}
          value={state.viewMode.value}
          onChange={(mode) => {
            state.viewMode.value = mode;
          }}
        />
      </header>
      <Content />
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
  const loading = state.loading.value;
  return (
    <ul class="tabs" aria-label="Loaded pages" ref={list}>
      {state.pages.value.map(({ id, name, url }) => (
        <li key={id} class={id === current ? 'current' : ''}>
          <button
            type="button"
            class="name"
            // Addresses differ at their ends, so it is the start that is cut.
            dir={url ? 'rtl' : 'ltr'}
            title={url ?? name}
            aria-current={id === current}
            onClick={() => {
              state.pageId.value = id;
            }}
          >
            <bdi>{name}</bdi>
          </button>
          <Button kind="quiet" icon="close" title={`Close ${name}`} onClick={() => closePage(id)} />
        </li>
      ))}
      {loading.length > 0 && (
        <li class="loading">
          <span class="spinner" /> Loading{loading.length > 1 && ` ${loading.length} pages`}…
        </li>
      )}
    </ul>
  );
}

function Content() {
  const view = state.view.value;
  const mode = state.viewMode.value;
  if (view && mode === 'source') return <Source source={view.source} page={view.page} />;
  if (view) return <Frame key={`${view.page} ${mode}`} view={view} isPlain={mode === 'plain'} />;
  if (!state.session.value || state.pages.value.length + state.loading.value.length > 0)
    return <Empty title="Loading the page" />;
  return (
    <Empty icon="file" title="No page yet">
      Paste a URL above, or drop saved pages here.
    </Empty>
  );
}
