import { once } from 'node:events';
import fs from 'node:fs';
import { Command } from 'commander';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.ts';
import { nameFlagsOf, withFlags } from '../../src/cli/flag-names.ts';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';

const commands = {};
for (const [name, load] of Object.entries(COMMANDS)) {
  commands[name] = new Command(name);
  (await load()).define(commands[name]);
}

test.each([
  ['crawl', 'raise it with `maxPages`, or `maxDepth`', 'raise it with --max-pages, or --max-depth'],
  ['crawl', '`sites` `seedsFile` `cookiesFile` `headers` (`plugins`)', '--site --seeds --cookies --header (--plugin)'],
  ['crawl', '`cache: false` `restart: true` `jobs: 1`', '--no-cache --restart --jobs 1'],
  ['crawl', "add `credentialUrls: ['https://a.test']`", 'add --credentials-for https://a.test'],
  ['mirror', 'with `folder`', 'with --output'],
  ['crawl', '`lookup` `constructor` `cache: true` `a b`', null],
  ['test', 'no such flag: `maxPages` `sites`', null],
  ['crawl', 'read "set \\" `url` here" on https://a.test/?`url`', null],
])('%s shows %s', (name, message, shown) => {
  nameFlagsOf(commands[name]);
  expect(withFlags(message)).toBe(shown ?? message);
});

test('what the command stores or serves names flags too', { timeout: 60_000 }, async () => {
  const site = await serve({ '/': reply(`<a href="${'x'.repeat(200)}">a</a>`), '/hook': reply('') });
  const cwd = temporaryFolder({ 'r.yaml': 'fields: { a: a }', 'about.html': '', 'index.html': '<a href=about>a</a>' });
  const small = ['--max-page-bytes', '100'];
  const run = (...args) => runCli(args, { cwd });
  const advice = 'raise it with --max-page-bytes';

  const crawled = await run('crawl', 'r.yaml', site.url(), '--summary', 'summary.json', '--jobs', '2', ...small);
  expect(crawled.stderr).toContain(advice);
  expect(fs.readFileSync(`${cwd}/summary.json`, 'utf8')).toContain(advice);
  expect((await run('check-links', 'index.html', '-f', 'jsonl')).stdout).toContain('add --clean-urls"');
  expect((await run('watch', site.url(), '--json', '--webhook', site.url('/hook'), ...small)).stdout).toContain(advice);
  expect(String(site.requests.at(-1).body)).toContain(advice);

  const [line] = await once(startCli(['workbench', 'r.yaml', '--no-open'], { cwd }).stdout, 'data');
  const { origin, searchParams } = new URL(line);
  const headers = { authorization: `Bearer ${searchParams.get('token')}` };
  const post = async (name, request) =>
    (await fetch(`${origin}/api/${name}`, { method: 'POST', headers, body: JSON.stringify(request) })).text();
  const text = `{ fields: { a: a }, crawl: { start: '${site.url()}' } }`;
  expect(await post('fetchPage', { url: site.url(), isCrawled: true })).toContain('with --allow-private');
  await post('process', { text });
  await expect.poll(() => post('watch', {}), { timeout: 20_000 }).toContain('with --allow-private');
});

/** The strings of a source file that have several words, but for the declarations of flags. */
function phrasesOf(file) {
  const texts = [];
  const visit = (node) => {
    if (ts.isCallExpression(node) && ['option', 'choice'].includes(node.expression.text)) return;
    if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) texts.push(node.text);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, fs.readFileSync(file, 'utf8'), ts.ScriptTarget.Latest));
  return texts.filter((text) => text.includes(' '));
}

test('no message of the library names a flag, and none names an option without backticks', () => {
  const options = Object.values(commands).flatMap((command) => command.options);
  const flag = new RegExp(`(^|[ (])(${options.map(({ long }) => long).join('|')}|-o)(?![\\w-])`);
  // A name of one word cannot be told from plain English.
  const names = [...options.map((option) => option.attributeName()), 'cookiesFile', 'credentialUrls', 'seedsFile'];
  const bareOption = new RegExp(`(?<![\`\\w])(${names.filter((name) => /[A-Z]/.test(name)).join('|')})\\b`);
  const both = /--[a-z-]+ \(\w+\)/;
  const files = globSync('src/**/*.{ts,tsx}');
  expect(files.length).toBeGreaterThan(100);
  const mistakes = files.flatMap((file) =>
    phrasesOf(file)
      .filter((text) => bareOption.test(text) || (file.startsWith('src/cli/') ? both : flag).test(text))
      .map((text) => `${file}: ${text}`),
  );
  expect(mistakes).toEqual([]);
});
