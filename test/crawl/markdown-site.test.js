import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';

const BODY = 'Ferns want soil that drains well, yet never dries out, so a thick layer of leaves does them good.';
const pageOf = (title, ...links) =>
  reply(`<html lang=en><title>${title}</title><nav>${links.map((href) => `<a href="${href}">Go</a>`).join(' ')}</nav>
  <main><h1>${title}</h1><p>${BODY}</p></main>`);

async function save(routes) {
  const site = await serve(routes);
  const cwd = temporaryFolder();
  const result = await runCli(['markdown-site', site.url('/docs/'), '-o', 'out', '--delay', '0'], { cwd });
  const host = path.join(cwd, 'out', `127.0.0.1_${site.port}`);
  const files = fs.readdirSync(host, { recursive: true }).filter((name) => name.endsWith('.md'));
  return { ...result, site, files: files.sort(), read: (name) => fs.readFileSync(path.join(host, name), 'utf8') };
}

test('saves each page of a section once, with front matter', async () => {
  const start = pageOf('Start', 'index.html', 'guide/soil.html', 'guide/Soil', '/blog/');
  const { status, stderr, site, files, read } = await save({
    '/docs/': start,
    '/docs/index.html': start,
    '/docs/guide/soil.html': pageOf('Soil'),
    '/docs/guide/Soil': pageOf('Other soil'),
    '/blog/': pageOf('Blog'),
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(new Set(files.map((name) => name.toLowerCase())).size).toBe(3);
  expect(files.map((name) => /^# (.*)/m.exec(read(name))[1]).sort()).toEqual(['Other soil', 'Soil', 'Start']);
  expect(read('docs/index.md')).toBe(
    `---\ntitle: "Start"\nurl: "${site.url('/docs/')}"\nlanguage: "en"\n---\n\n# Start\n\n${BODY}\n`,
  );
});

test('a linked page that fails is named, and the others are saved', async () => {
  const { status, stderr, files } = await save({ '/docs/': pageOf('Start', 'gone'), '/docs/gone': reply('', {}, 404) });
  expect(status).toBe(1);
  expect(stderr).toContain('/docs/gone');
  expect(files).toEqual(['docs/index.md']);
});
