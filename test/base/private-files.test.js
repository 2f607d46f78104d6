import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ignoreInGit, makePrivateFolder } from '../../src/base/private-files.ts';
import { temporaryFolder } from '../support/folder.js';

function untracked(cwd) {
  execFileSync('git', ['init', '-q'], { cwd });
  return String(execFileSync('git', ['ls-files', '-zo', '--exclude-standard'], { cwd }))
    .split('\0')
    .slice(0, -1);
}

test('git ignores the names, whatever signs they have, and nothing else', () => {
  const names = ['a*', '[b]', '#c', '!d', 'e ', 'f\\g', 'h\ni', 'j?'];
  const others = ['ab', 'b', 'e', 'jk', 'sub/#c'];
  const folder = temporaryFolder(Object.fromEntries([...names, ...others].map((name) => [name, ''])));
  ignoreInGit(folder, names);
  expect(untracked(folder)).toEqual(others);
});

test("the user's own .gitignore gains only what is missing", () => {
  const folder = temporaryFolder({ '.gitignore': 'a\r\n#c\r\n/b' });
  for (const _ of [1, 2]) ignoreInGit(folder, ['a', 'b', '#c', '#c']);
  expect(fs.readFileSync(path.join(folder, '.gitignore'), 'utf8')).toBe('a\r\n#c\r\n/b\n/#c\n');
});

test('nothing is written through a link', () => {
  const folder = temporaryFolder({ other: 'mine' });
  fs.symlinkSync('other', path.join(folder, '.gitignore'));
  ignoreInGit(folder, ['a']);
  expect(fs.readFileSync(path.join(folder, 'other'), 'utf8')).toBe('mine');
});

test('a new folder is private, and an old one keeps its mode', () => {
  const old = temporaryFolder();
  fs.chmodSync(old, 0o755);
  const folders = [old, path.join(old, 'a/b')];
  for (const folder of folders) makePrivateFolder(folder);
  expect(folders.map((folder) => fs.statSync(folder).mode & 0o777)).toEqual([0o755, 0o700]);
});
