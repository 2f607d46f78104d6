import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const GOOD = '<!DOCTYPE html><title>Good</title>\n<p>Text</p>';
const BAD = '<!DOCTYPE html><title>Bad</title>\n<p id=a id=b>Text</p>';

test('a page without errors prints nothing', async () => {
  expect(await runCli(['errors'], { input: GOOD })).toEqual({ status: 0, stdout: '', stderr: '' });
});

test('errors are listed by place, and exit with 1', async () => {
  const cwd = temporaryFolder({ 'site/good.html': GOOD, 'site/bad.html': BAD });
  const { status, stdout } = await runCli(['errors', 'site'], { cwd });
  expect(stdout).toMatch(/^site\/bad\.html:2:\d+: duplicate-attribute\n$/);
  expect(status).toBe(1);
});

test('errors can be records', async () => {
  const { stdout } = await runCli(['errors', '--format', 'json'], { input: BAD });
  expect(JSON.parse(stdout)).toEqual([
    { source: 'stdin', line: 2, column: expect.any(Number), code: 'duplicate-attribute' },
  ]);
});
