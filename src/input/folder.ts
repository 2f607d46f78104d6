import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../base/errors.ts';
import { fileSource } from './file.ts';
import { failedSource, type Source } from './page.ts';

const PAGE_EXTENSIONS = ['html', 'htm', 'xhtml', 'xht', 'shtml', 'php', 'asp', 'aspx', 'jsp', 'cfm', 'warc'];
const PAGE_NAME = new RegExp(`\\.(${PAGE_EXTENSIONS.join('|')})(\\.gz)?$`, 'i');

/** The pages in and below a folder, by name. Hidden entries are left out. Links are followed, but not in circles. */
export function folderSources(root: string): Source[] {
  const sources: Source[] = [];
  const ancestors = new Set<string>();

  function visit(folder: string): void {
    const real = fs.realpathSync.native(folder);
    if (ancestors.has(real)) return;
    const entries = fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    ancestors.add(real);
    const prefix = folder.endsWith(path.sep) ? folder : folder + path.sep;
    for (const entry of entries) {
      if (entry.name.startsWith('.')) continue;
      const name = prefix + entry.name;
      const isPage = PAGE_NAME.test(entry.name);
      try {
        const kind = entry.isSymbolicLink() ? fs.statSync(name) : entry;
        if (kind.isDirectory()) visit(name);
        else if (isPage && kind.isFile()) sources.push(fileSource(name));
      } catch (error) {
        if (isPage || entry.isDirectory()) sources.push(failedSource(name, error));
      }
    }
    ancestors.delete(real);
  }

  visit(root);
  if (sources.length > 0) return sources;
  throw new InputError(
    `the folder has no pages (.${PAGE_EXTENSIONS.join(', .')}); for other files use a glob, such as '${path.join(root, '*')}'`,
  );
}

/** The files that a glob matches, by name, whatever their extensions. */
export async function globSources(pattern: string): Promise<Source[]> {
  const { globSync } = await import('tinyglobby');
  const portable = pattern.replaceAll(path.sep, '/');
  const names = globSync(portable, { absolute: path.isAbsolute(pattern), expandDirectories: false });
  if (names.length === 0) throw new InputError('no file matches this pattern');
  return names.sort().map(fileSource);
}
