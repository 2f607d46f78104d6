import { render } from 'preact';
import { App } from './app.tsx';
import { startSession } from './state/pages.ts';

render(<App />, document.body);
startSession();
