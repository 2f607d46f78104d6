import fs from 'node:fs';
import { checkArgument } from '../base/arguments.ts';
import { InputError, UsageError } from '../base/errors.ts';
import { checkOptions } from '../base/option-groups.ts';
import { rehearseSoon } from '../html/rehearsal.ts';
import { wantsRendering } from '../net/render/options.ts';
import type { Downloads } from './downloads.ts';
import { fileSource, pipeSource, stdinSource } from './file.ts';
import { amongFiles, folderSources, globSources, type IsOwn } from './folder.ts';
import { INPUT_OPTIONS, type InputOptions } from './options.ts';
import { asInputError, failedSource, type InputFailure, type Page, type Source } from './page.ts';
import type { WarcWriter } from './warc/write.ts';

export type { InputOptions } from './options.ts';
export type { InputFailure, Page, Source } from './page.ts';

const URL_START = /^\s*[a-z][a-z\d+.-]+:\/\//i;
const BARE_HOST =
  /^(www\.|localhost[:/]|\d+(\.\d+){3}([:/]|$)|[\w.-]+:\d+(\/|$)|[\w.-]+\.(com|org|net|io|edu|gov)([:/]|$))/i;
const GLOB_SIGN = /[*?[{]/;
const LONGEST_BUSY_MS = 25;
const MANY_SOURCES = 8;

/** The pages of URLs, files, folders, globs and stdin (`-`), in order. Only URLs are read ahead. */
export async function* readInputs(
  inputs: readonly string[],
  options: InputOptions = {},
): AsyncGenerator<Page | InputFailure> {
  checkOptions(options, INPUT_OPTIONS);
  yield* readSources(await listSources(inputs), options);
}

/** Expands folders and globs, without reading a page. They leave out the run's `ownFiles`, such as its recipe. */
export async function listSources(inputs: readonly string[], ownFiles: readonly string[] = []): Promise<Source[]> {
  checkArgument('the inputs', inputs, 'an array of strings');
  const sources: Source[][] = [];
  const isOwn = amongFiles(ownFiles);
  for (const input of inputs)
    sources.push(await sourcesOf(input, isOwn).catch((error) => [failedSource(input, error)]));
  return sources.flat();
}

/** The one place that tells the kinds of input apart. A name that exists is never taken for a glob. */
async function sourcesOf(input: string, isOwn: IsOwn): Promise<Source[]> {
  if (input === '-') return [stdinSource()];
  if (URL_START.test(input)) {
    const { withoutCredentials } = await import('../net/target.ts');
    return [{ name: withoutCredentials(input), address: input }];
  }
  let stats: fs.Stats;
  try {
    stats = fs.statSync(input);
  } catch (error) {
    if (BARE_HOST.test(input) && !fs.existsSync(input.split('/')[0])) {
      throw new InputError('no such file or directory; a URL starts with https:// or http://');
    }
    if (GLOB_SIGN.test(input)) return globSources(input, isOwn);
    throw error;
  }
  if (stats.isDirectory()) return folderSources(input, isOwn);
  return [stats.isFile() ? fileSource(input) : pipeSource(input)];
}

export async function* readSources(
  sources: readonly Source[],
  options: InputOptions,
): AsyncGenerator<Page | InputFailure> {
  checkRenderable(sources, options);
  if (sources.length >= MANY_SOURCES) rehearseSoon();
  const urls = sources.filter((source) => 'address' in source);
  let downloads: Downloads | undefined;
  let lastPause = Date.now();
  try {
    for (const source of sources) {
      // Files are read synchronously, so signals, timers and output would otherwise never get a turn.
      if (Math.abs(Date.now() - lastPause) > LONGEST_BUSY_MS) {
        await new Promise(setImmediate);
        lastPause = Date.now();
      }
      try {
        if ('address' in source) {
          downloads ??= await (await import('./downloads.ts')).openDownloads(urls, options);
          yield await downloads.next();
        } else yield* source.pages(options);
      } catch (error) {
        yield { name: source.name, error: asInputError(error) };
      }
    }
  } finally {
    await downloads?.close();
  }
}

/** A saved page's scripts would ask its site for things in the name of a page that the site never served. */
export function checkRenderable(sources: readonly Source[], options: InputOptions): void {
  const saved = wantsRendering(options) && sources.find((source) => !('address' in source));
  if (saved) throw new UsageError(`\`render\` works on http: and https: URLs, and ${saved.name} is not one`);
}

/** Starts a WARC archive, in place of any file of that name. It is compressed if the name ends in `.gz`. */
export async function createArchive(file: string): Promise<WarcWriter> {
  checkArgument('the file', file, 'a string');
  return new (await import('./warc/write.ts')).WarcWriter(file);
}
