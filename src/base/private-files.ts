import fs from 'node:fs';
import path from 'node:path';

const IGNORE_FILE = '.gitignore';

/** Creates a folder, and any that lead to it, for this user alone. One that exists stays as it is. */
export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Keeps these entries of a folder out of git. A .gitignore that has to be created lists itself too. */
export function ignoreInGit(folder: string, names: readonly string[]): void {
  const file = path.join(folder, IGNORE_FILE);
  const found = fs.lstatSync(file, { throwIfNoEntry: false });
  // Git does not follow a link here, and one from a checkout could lead to any file.
  if (found && !found.isFile()) return;
  const text = found ? fs.readFileSync(file, 'utf8') : '';
  const listed = new Set(text.split(/\r?\n/).map((line) => line.replace(/^(?![/#!])/, '/')));
  const patterns = new Set((found ? names : [IGNORE_FILE, ...names]).map(patternOf));
  const lines = [...patterns].filter((pattern) => !listed.has(pattern)).map((pattern) => `${pattern}\n`);
  if (lines.length > 0) fs.appendFileSync(file, (/[^\n]$/.test(text) ? '\n' : '') + lines.join(''));
}

/** The slash ties a name to the folder, and disarms a leading # or !. A pattern cannot hold a line break. */
function patternOf(name: string): string {
  return `/${name.replace(/[\\*?[\]]| $/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}
