import { readFile } from 'node:fs/promises';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Hono } from 'hono';
import { TagsiftError } from '../base/errors.ts';
import { installedFile } from '../base/installed.ts';
import { exportBatches } from '../export/index.ts';
import { guard, type Keys, POLICIES } from './guard.ts';
import type { AnswerOf, Calls, RequestOf } from './protocol.ts';
import { fetchResource } from './resources.ts';
import type { Session } from './session/session.ts';

/** `signal` aborts when the caller has stopped waiting. */
type Handlers = {
  [Name in keyof Calls]: (request: RequestOf<Name>, signal: AbortSignal) => AnswerOf<Name> | Promise<AnswerOf<Name>>;
};
type Reword = (message: string) => string;

/** The members of the protocol that hold a message or a list of them. */
const MESSAGE_KEYS = new Set([
  'message',
  'hint',
  'why',
  'reason',
  'reasons',
  'waiting',
  'notes',
  'warnings',
  'failures',
]);
const ASSETS = { 'main.js': 'text/javascript; charset=utf-8', 'main.css': 'text/css; charset=utf-8' };
const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Crect width='16' height='16' rx='4' fill='%230f766e'/%3E%3Cpath d='M3.5 5h9M5.5 8h5M7 11h2' stroke='white' stroke-width='1.5' stroke-linecap='round'/%3E%3C/svg%3E";

const shell = (token: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tagsift workbench</title>
<link rel="icon" href="${ICON}">
<link rel="stylesheet" href="/main.css?token=${token}">
<script type="module" src="/main.js?token=${token}"></script>
<noscript>The workbench needs JavaScript.</noscript>`;

export function createApp(session: Session, keys: Keys, port: number, reword: Reword): Hono {
  const app = new Hono().use(guard(keys, port));
  app.onError((error, context) =>
    error instanceof TagsiftError
      ? context.text(reword(error.message), 422)
      : context.text(`internal error: ${error.message}`, 500),
  );

  app.get('/', (context) => context.html(shell(keys.token), 200, { 'content-security-policy': POLICIES.workbench }));
  for (const [name, type] of Object.entries(ASSETS)) {
    const file = installedFile(`#workbench/${name}`);
    app.get(`/${name}`, async (context) => context.body(await readFile(file, 'utf8'), 200, { 'content-type': type }));
  }
  addViewRoutes(app, session, keys.viewPath);
  addApiRoutes(app, session, keys.viewPath, reword);
  return app;
}

function addViewRoutes(app: Hono, session: Session, viewPath: string): void {
  app.get(`${viewPath}/frame/:mode`, (context) => {
    const policy = POLICIES.frame(`http://${context.req.header('host')}${viewPath}/resource/`);
    const markup = context.req.param('mode') === 'quirks' ? '<html>' : '<!doctype html>';
    return context.html(markup, 200, { 'content-security-policy': policy });
  });
  app.get(`${viewPath}/resource/:page`, async (context) => {
    const fetch = session.work.pages.resourceFetch(Number(context.req.param('page')));
    const { path, raw } = context.req;
    const found = fetch && (await fetchResource(fetch, context.req.query('url') ?? '', path, raw.signal));
    if (!found) return context.notFound();
    const headers = { 'content-type': found.type, 'cache-control': 'private, max-age=3600' };
    return context.body(new Uint8Array(found.body), 200, headers);
  });
}

function addApiRoutes(app: Hono, session: Session, viewPath: string, reword: Reword): void {
  const { engine } = session;
  const state = () => ({ ...session.state(), viewPath });
  const handlers: Handlers = {
    view: (request) => engine.call('view', request),
    preview: (request) => engine.call('preview', request),
    advise: (request) => engine.call('advise', request),
    origin: (request) => engine.call('origin', request),
    query: (request) => engine.call('query', request),
    click: (request) => engine.call('click', request),
    changeField: (request) => engine.call('changeField', request),
    addTried: (request) => engine.call('addTried', request),
    nextDetail: (request) => engine.call('nextDetail', request),
    unreached: (request) => engine.call('unreached', request),
    setStart: (request) => engine.call('setStart', request),
    session() {
      session.work.draft.refresh();
      return state();
    },
    async watch({ revision, run }, signal) {
      await session.changes.after(revision, signal);
      return { session: state(), run: session.work.runs.current?.update(run) };
    },
    edit: ({ text, typist }) => session.work.draft.edit(text, typist),
    undo: () => session.work.draft.move(-1),
    redo: () => session.work.draft.move(1),
    revert() {
      session.work.draft.revert();
      return state();
    },
    recipes: () => ({ names: session.recipes() }),
    open: ({ name }) => session.open(name).then(state),
    save: (request) => session.work.save(request),
    fetchPage: (request, signal) => session.fetchPage(request, signal),
    refetch: ({ fetching }, signal) => session.refetch(fetching, signal),
    closePage: ({ page }) => session.work.pages.close(page),
    needs: ({ text }) => session.credentials.needs(text),
    setVariables: ({ text, values }) => session.credentials.give(text, values),
    logIn: (request, signal) => session.logIn(request, signal),
    process: ({ text }) => session.process(text),
    stop: () => session.run().stop(),
    resume: () => session.run().resume(),
    goBack: ({ id }) => session.work.runs.goBackTo(id),
    reread: ({ text }) => session.run().reread(text),
    wrongPrices: async () =>
      (await session.run().wrongPrices()).map(({ column, rows, url }) => ({ column, rows, url })),
    mendPrice: (request) => session.mendPrice(request),
    crawledOrigin: (request) => session.crawledOrigin(request),
    command: (request) => session.command(request),
    snapshot: (request) => session.snapshot(request),
    repair: (request, signal) => session.repair(request, signal),
  };
  for (const [name, handle] of Object.entries(handlers)) {
    app.post(`/api/${name}`, async (context) => {
      const answer = await handle(await context.req.json<never>(), context.req.raw.signal);
      // A view holds no message, and is large.
      const json = name === 'view' ? JSON.stringify(answer) : rewordedJson(answer, reword);
      return context.body(json, 200, { 'content-type': 'application/json' });
    });
  }

  app.post('/api/upload', async (context) => {
    const { name = 'page', type } = context.req.query();
    return context.json(await session.upload(name, Buffer.from(await context.req.arrayBuffer()), type));
  });

  app.post('/api/download', async (context) => {
    const { text, format, bom, source } = await context.req.json();
    const { batches, columns, warning } = await session.records(source, text);
    const output = new PassThrough();
    const warnings = warning === undefined ? [] : [warning];
    const options = {
      format,
      bom: bom || undefined,
      columns,
      stream: output,
      exporters: session.exporters,
      temporaryFolder: session.folder,
    };
    const [bytes, { count }] = await Promise.all([
      buffer(output),
      exportBatches(batches, { ...options, onWarning: (message) => warnings.push(reword(message)) }).finally(() =>
        output.end(),
      ),
    ]);
    const headers = {
      'content-type': 'application/octet-stream',
      rows: String(count),
      warning: encodeURIComponent(warnings[0] ?? ''),
    };
    return context.body(new Uint8Array(bytes), 200, headers);
  });
}

function rewordedJson(answer: unknown, reword: Reword): string {
  return JSON.stringify(answer, (key, value) => {
    if (!value || !MESSAGE_KEYS.has(key)) return value;
    return Array.isArray(value) ? value.map((message) => reword(message)) : reword(value);
  });
}
