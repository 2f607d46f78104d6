import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { temporaryFolder } from './folder.js';

const HOME = '/usr/share/mediawiki';
const SETTINGS = `
$wgGroupPermissions['*']['read'] = false;
$wgPingback = false;
$wgJobRunRate = 0;
$wgEnableEmail = false;
$wgPasswordConfig['pbkdf2']['cost'] = '1';
$wgSessionCacheType = CACHE_DB;
// The script that ends sessions cannot clear a user from the server's memory.
$wgMainCacheType = CACHE_NONE;
wfLoadSkin('Vector');
`;

export const hasMediaWiki = fs.existsSync(path.join(HOME, 'maintenance/install.php'));

/** Debian's MediaWiki on loopback, with `pages` by their titles. Only the user Admin can read it. */
export async function startMediaWiki(password, pages) {
  const folder = temporaryFolder(
    Object.fromEntries(Object.entries(pages).map(([title, text]) => [`pages/${title}.txt`, text])),
  );
  const free = net.createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const host = `127.0.0.1:${free.address().port}`;
  await promisify(free.close).call(free);
  const env = { ...process.env, MW_CONFIG_FILE: path.join(folder, 'LocalSettings.php') };
  const maintain = (script, ...args) =>
    promisify(execFile)('php', [path.join(HOME, 'maintenance', script), ...args], { env });
  const places = [
    '--dbtype=sqlite',
    `--dbpath=${folder}/data`,
    `--confpath=${folder}`,
    `--server=http://${host}`,
    '--scriptpath=',
  ];
  await maintain('install.php', ...places, `--pass=${password}`, 'Test wiki', 'Admin');
  fs.appendFileSync(env.MW_CONFIG_FILE, `${SETTINGS}$wgCacheDirectory = '${folder}/cache';\n`);
  await maintain(
    'importTextFiles.php',
    ...Object.keys(pages).map((title) => path.join(folder, 'pages', `${title}.txt`)),
  );
  const server = spawn('php', ['-d', 'opcache.enable_cli=1', '-S', host, '-t', HOME], { env });
  onTestFinished(() => server.kill('SIGKILL') && once(server, 'exit'));
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  while (!log.includes('started')) await once(server.stderr, 'data');
  return {
    origin: `http://${host}`,
    /** How many requests it has answered whose line matches. */
    count: (pattern) => log.split('\n').filter((line) => pattern.test(line)).length,
    async endSessions() {
      // The server takes one request at a time, so after this one none is under way that could undo the change or lock the database.
      await (await fetch(`http://${host}/README.md`)).arrayBuffer();
      const { stdout } = await maintain('invalidateUserSessions.php', '--user=Admin');
      if (!stdout.includes('Invalidated sessions')) throw new Error(stdout);
    },
  };
}
