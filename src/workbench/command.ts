import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { withoutCredentials } from '../net/target.ts';
import { urlOfStart } from '../recipe/native/start.ts';
import { isExample } from './example.ts';
import type { WorkbenchOptions } from './index.ts';
import type { RunPlan } from './run.ts';

/** The commands that do what Process does, one a line. */
export function commandsFor(
  { seeds, named, files }: RunPlan,
  recipeFile: string,
  { format, extension }: { format: string; extension: string | undefined },
  options: WorkbenchOptions,
): string {
  if (seeds.map(urlOfStart).some(isExample))
    throw new UsageError('the example exists only in the workbench; load a page of your own');
  const { offline, allowPrivate, insecure, userAgent, cookiesFile, maxPageBytes, plugins = [] } = options;
  const shared = [
    ...plugins.flatMap((file) => ['--plugin', file]),
    ...(userAgent === undefined ? [] : ['--user-agent', userAgent]),
    ...(cookiesFile === undefined ? [] : ['--cookies', cookiesFile]),
    ...(maxPageBytes === undefined ? [] : ['--max-page-bytes', String(maxPageBytes)]),
    ...(allowPrivate ? ['--allow-private'] : []),
    ...(insecure ? ['--insecure'] : []),
    ...(extension === '.txt' ? ['--format', format] : []),
  ];
  const file = asPath(path.relative('.', recipeFile));
  // As arguments they may be private, as they are here. A click writes `start` as it was after any redirect.
  const origins = new Set(named.map((url) => new URL(url).origin));
  const isNamed = (seed: RunPlan['seeds'][0]): seed is string =>
    typeof seed === 'string' && origins.has(new URL(seed).origin);
  const urls = seeds.every(isNamed) ? seeds.map(withoutCredentials) : [];
  const crawl = ['crawl', file, ...urls, ...(offline ? ['--offline'] : []), ...shared, '-o', `results${extension}`];
  const output = `${seeds.length > 0 ? 'files' : 'results'}${extension}`;
  const extract = ['extract', file, ...files.map(({ name }) => asPath(name)), ...shared, '-o', output];
  const commands = [...(seeds.length > 0 ? [crawl] : []), ...(files.length > 0 ? [extract] : [])];
  return commands.map(commandLine).join('\n');
}

/** An argument as a POSIX shell must be given it. Addresses and names come from pages, so none is trusted. */
function quoted(argument: string): string {
  return /^[\w./:@%+,=-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", String.raw`'\''`)}'`;
}

/** A file's name in a form that cannot be taken for an option. */
const asPath = (name: string) => (name.startsWith('-') ? `./${name}` : name);

function commandLine(args: readonly string[]): string {
  return ['tagsift', ...args].map(quoted).join(' ');
}
