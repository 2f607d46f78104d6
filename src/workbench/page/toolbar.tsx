import { useRef } from 'preact/hooks';
import { Button, Icon, submitted } from './controls.tsx';
import { call } from './state/api.ts';
import { process } from './state/crawling.ts';
import { chooseRecipe } from './state/files.ts';
import { loadFiles, loadUrls } from './state/pages.ts';
import * as state from './state/store.ts';

state.theme.subscribe((theme) => document.documentElement.setAttribute('data-theme', theme));

function toggleTheme(): void {
  const isDark = state.theme.value ? state.theme.value === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  state.theme.value = isDark ? 'light' : 'dark';
  localStorage.setItem('theme', state.theme.value);
}

export function Toolbar() {
  const picker = useRef<HTMLInputElement>(null);
  const isRunning = state.run.value?.status.stage === 'running';
  return (
    <header class="toolbar">
      <h1>
        <Icon name="logo" />
        tagsift <span>workbench</span>
      </h1>
      <form class="address" onSubmit={submitted(loadUrls)}>
        <input
          name="value"
          aria-label="URLs to load"
          placeholder="Paste the URL of a page, or several"
          autocomplete="off"
          spellcheck={false}
          required
        />
        <Button>Load</Button>
      </form>
      <Button kind="quiet" icon="file" onClick={() => picker.current?.click()}>
        Open files
      </Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          loadFiles(currentTarget.files ?? []);
          currentTarget.value = '';
        }}
      />
      <Button kind="quiet" icon="paste" onClick={() => state.openDialog({ kind: 'paste' })}>
        Paste HTML
      </Button>
      <Button kind="quiet" icon="folder" onClick={() => state.attempt(chooseRecipe)}>
        Recipes
      </Button>
      <span class="spacer" />
      <Button kind="quiet" icon="theme" title="Switch between light and dark" onClick={toggleTheme} />
      <Button
        kind={isRunning ? 'plain' : 'primary'}
        icon={isRunning ? 'stop' : 'play'}
        title={isRunning ? 'Stop, and keep the rows so far' : 'Run the recipe on all its pages'}
        onClick={() => state.attempt(isRunning ? () => call('stop', {}) : process)}
      >
        {isRunning ? 'Stop' : 'Process'}
      </Button>
    </header>
  );
}
