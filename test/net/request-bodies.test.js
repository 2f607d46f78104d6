import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createClient, fetchPage } from '../../src/index.ts';
import { drip, redirect, reply, serve } from '../support/server.js';
import { allClosed, client, failure, forever, LOCAL } from './helpers.js';

const JSON_TYPE = 'application/json';

test.each([
  [{ body: new URLSearchParams({ q: 'crème & co' }) }, 'application/x-www-form-urlencoded', 'q=cr%C3%A8me+%26+co'],
  [{ json: { q: 'é' } }, JSON_TYPE, '{"q":"é"}'],
  [{ json: null }, JSON_TYPE, 'null'],
  [{ body: [1], method: 'POST' }, JSON_TYPE, '[1]'],
  [{ json: 1, headers: { 'Content-Type': 'application/ld+json' } }, 'application/ld+json', '1'],
  [{ body: 'text' }, undefined, 'text'],
])('%o is posted, again after a 307', async (request, type, body) => {
  const site = await serve({ '/': redirect('/again', 307), '/again': redirect('/done', 303), '/done': 'done' });
  await client().fetch(site.url(), request);
  const posted = ['POST', type, body];
  expect(site.requests.map((seen) => [seen.method, seen.headers['content-type'], seen.body])).toEqual([
    posted,
    posted,
    ['GET', undefined, ''],
  ]);
});

test.each([{ body: new FormData() }, { body: 1 }, { json: 1n }, { json() {} }, { json: 1, body: 'a' }])(
  '%o is refused before it is sent',
  async (request) => {
    const site = await serve({});
    await expect(client().send(site.url(), request)).rejects.toMatchObject({ name: 'UsageError' });
    expect(site.connections).toBe(0);
  },
);

test("an error's body can be read, and stays out of what is printed", async () => {
  const text = '{"error":"no such fern"}';
  const site = await serve({
    '/': redirect('/api'),
    '/api': reply(gzipSync(text), { 'content-encoding': 'gzip' }, 422),
  });
  const shared = await createClient(LOCAL);
  for (const call of [
    () => shared.fetch(site.url()),
    () => shared.send(site.url('/api')),
    () => fetchPage(site.url(), LOCAL),
  ]) {
    const error = await failure(call());
    expect([error.status, String(error.body), Object.keys(error).includes('body')]).toEqual([422, text, false]);
  }
});

test.each([
  ['is endless', drip(forever('x'.repeat(300_000)), { status: 404 }), 2 ** 20],
  ['hangs', drip(['start'], { status: 404, ending: 'hang' }), 5],
  ['is cut off', drip(['start'], { status: 404, ending: 'cut' }), 5],
  ['is damaged', drip(['no gzip at all'], { status: 404, ending: 'hang', headers: { 'content-encoding': 'gzip' } }), 0],
])('the status stays the cause if its body %s', async (_, route, length) => {
  const site = await serve(route);
  const error = await failure(client().fetch(site.url()));
  expect([error.kind, error.status, error.body.length]).toEqual(['status', 404, length]);
  await allClosed(site);
});
