import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { hasMediaWiki, startMediaWiki } from '../support/mediawiki.js';

const PASSWORD = 'a fern & a møss';
const TITLES = Array.from({ length: 30 }, (_, index) => `Plant ${index + 10}`);

test.skipIf(!hasMediaWiki)(
  'a private wiki is crawled through an ended session and a kill, and its API is paged (needs mediawiki)',
  async () => {
    const wiki = await startMediaWiki(PASSWORD, Object.fromEntries(TITLES.map((title) => [title, `About ${title}.`])));
    const login = {
      url: `${wiki.origin}/index.php?title=Special:UserLogin`,
      values: { wpName: 'Admin', wpPassword: `\${PASSWORD}` },
      check: '#pt-logout',
    };
    const pages = [
      { match: '*title=Plant*', fields: { title: 'h1', text: '.mw-parser-output' } },
      { match: '*/Plant*', fields: { title: 'h1', text: '.mw-parser-output' } },
    ];
    const cwd = temporaryFolder({
      'pages.json': JSON.stringify({ crawl: { login, follow: '.mw-allpages-body a, #pt-logout a', pages } }),
      'api.json': JSON.stringify({
        each: '$.query.allpages[*]',
        fields: { title: '$.title' },
        crawl: { login, follow: [{ param: 'apcontinue', value: '$.continue.apcontinue' }] },
      }),
    });
    const options = { cwd, env: { TAGSIFT_VAR_PASSWORD: PASSWORD } };
    const command = [
      'crawl',
      'pages.json',
      `${wiki.origin}/index.php?title=Special:AllPages`,
      '--delay',
      '50',
      '-o',
      'out.jsonl',
    ];
    const rowsOf = (text) => text.trim().split('\n').map(JSON.parse);
    const logins = () => wiki.count(/POST .*UserLogin/);
    const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 10 });

    const refused = await runCli([...command, '--var', 'PASSWORD=a wrong guess'], options);
    expect([refused.status, logins()]).toEqual([3, 1]);
    expect(refused.stderr).toMatch(/the login at .* failed.*Incorrect username or password/);

    const first = startCli(command, options);
    await until(() => wiki.count(/GET .*Plant/) >= 3);
    first.kill('SIGSTOP');
    await wiki.endSessions();
    first.kill('SIGCONT');
    await until(() => first.exitCode !== null || (logins() >= 3 && wiki.count(/GET .*Plant/) >= 15));
    expect([first.exitCode, logins()], String(first.stderr.read())).toEqual([null, 3]);
    first.kill('SIGKILL');
    await once(first, 'exit');
    expect(await runCli(command, options)).toMatchObject({ status: 0, stderr: '' });
    const rows = rowsOf(fs.readFileSync(path.join(cwd, 'out.jsonl'), 'utf8'));
    expect(rows.map(({ title, text }) => `${title}: ${text}`).sort()).toEqual(
      TITLES.map((title) => `${title}: About ${title}.`),
    );
    expect([logins(), wiki.count(/UserLogout/), wiki.count(/AllPages/)]).toEqual([4, 0, 1]);

    const api = `${wiki.origin}/api.php?action=query&list=allpages&apprefix=Plant&aplimit=7&format=json`;
    const { status, stdout, stderr } = await runCli(['crawl', 'api.json', api, '--delay', '0'], options);
    expect([status, stderr, rowsOf(stdout).map(({ title }) => title)]).toEqual([0, '', TITLES]);
  },
  300_000,
);
