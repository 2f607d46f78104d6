import { render } from 'preact';
import { App } from './app.tsx';
import { startSession } from './state/start.ts';

render(<App />, document.body);
startSession();
