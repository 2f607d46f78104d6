import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../base/errors.ts';
import { typeByName } from '../base/page-type.ts';
import { SNIFFED_BYTES, startsAsHtml } from '../net/not-a-page.ts';
import { fileSource } from './file.ts';
import { failedSource, type Source } from './page.ts';

/** wget keeps a URL's query in the name, after `?` or on Windows `@`. */
const PAGE_NAME = /\.([xs]?html?|xht|php|aspx?|jsp|cfm|mht(ml)?|warc|har)(\.gz)?$|\.[xs]?html?[?@]/i;
/** These may start as HTML does, yet they are copies, sources or notes. */
const NO_PAGE_NAME = /^[^?@]*\.(txt|md|mdx|xml|svg|vue|svelte|ejs|erb|hbs|twig|tpl)$|(\.(orig|bak|tmp)|~)$/i;

function isPageFile(file: string): boolean {
  const name = path.basename(file);
  if (NO_PAGE_NAME.test(name)) return false;
  if (PAGE_NAME.test(name)) return true;
  const fd = fs.openSync(file, 'r');
  try {
    const start = Buffer.alloc(SNIFFED_BYTES);
    return startsAsHtml(start.subarray(0, fs.readSync(fd, start)));
  } finally {
    fs.closeSync(fd);
  }
}

/** Whether this is, or lies in, the folder that holds the baseline of the recipe beside it. */
function isSnapshot(name: string): boolean {
  const recipe = /^(.+)\.snapshots(?:[/\\]|$)/.exec(name)?.[1];
  return recipe !== undefined && fs.statSync(recipe, { throwIfNoEntry: false })?.isFile() === true;
}

/** Tells whether a file that a folder or a glob holds is one of the run's own, and so no input. */
export type IsOwn = (file: string) => boolean;

export function amongFiles(ownFiles: readonly string[]): IsOwn {
  const real = ownFiles.filter((file) => fs.existsSync(file)).map((file) => fs.realpathSync.native(file));
  // Names come first, as a folder may have a million files.
  const names = new Set([...ownFiles, ...real].map((file) => path.basename(file)));
  return (file) => names.has(path.basename(file)) && fs.existsSync(file) && real.includes(fs.realpathSync.native(file));
}

const isDataFile = (name: string) => typeByName(name) !== undefined && !/\.svg(\.gz)?$/i.test(name);

/**
 * The pages in and below a folder, by name. XML and JSON files count only where there is no HTML, as a saved site is full of
 * them. Hidden entries and snapshots are left out. Links are followed, but not in circles.
 */
export function folderSources(root: string, isOwn: IsOwn = () => false): Source[] {
  // Both lists also take the entries that cannot be read.
  const pages: Source[] = [];
  const dataFiles: Source[] = [];
  let hasPages = false;
  const ancestors = new Set<string>();

  function visit(folder: string): void {
    const real = fs.realpathSync.native(folder);
    if (ancestors.has(real)) return;
    const entries = fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    ancestors.add(real);
    const prefix = folder.endsWith(path.sep) ? folder : folder + path.sep;
    for (const entry of entries) {
      const name = prefix + entry.name;
      if (entry.name.startsWith('.') || isOwn(name) || (isSnapshot(name) && !isSnapshot(root))) continue;
      try {
        const kind = entry.isSymbolicLink() ? fs.statSync(name) : entry;
        if (kind.isDirectory()) visit(name);
        else if (kind.isFile() && isPageFile(name)) {
          pages.push(fileSource(name));
          hasPages = true;
        } else if (kind.isFile() && isDataFile(name)) dataFiles.push(fileSource(name));
      } catch (error) {
        const mayBePage = PAGE_NAME.test(entry.name) || !entry.isSymbolicLink();
        if (mayBePage) pages.push(failedSource(name, error));
        if (mayBePage || isDataFile(name)) dataFiles.push(failedSource(name, error));
      }
    }
    ancestors.delete(real);
  }

  visit(root);
  if (hasPages) return pages;
  if (dataFiles.length > 0) return dataFiles;
  throw new InputError(
    `the folder has no pages (by their names or first bytes); for other files use a glob, such as '${path.join(root, '*')}'`,
  );
}

/** The files that a glob matches, by name, whatever their extensions. */
export async function globSources(pattern: string, isOwn: IsOwn): Promise<Source[]> {
  const { globSync } = await import('tinyglobby');
  const portable = pattern.replaceAll(path.sep, '/');
  const matches = globSync(portable, { absolute: path.isAbsolute(pattern), expandDirectories: false });
  const names = matches.filter((name) => !isOwn(name) && (!isSnapshot(name) || portable.includes('.snapshots')));
  if (names.length === 0) throw new InputError('no file matches this pattern');
  return names.sort().map(fileSource);
}
