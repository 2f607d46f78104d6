// Reading a baseline's pages as they are now. A snapshot may be a stranger's, so by itself it can name only a public
// URL, read as a guest, or a file in the recipe's folder.
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../base/errors.ts';
import { fileSource } from '../input/file.ts';
import { type InputFailure, listSources, type Page, readSources } from '../input/index.ts';
import type { InputOptions } from '../input/options.ts';
import { failedSource, type Source } from '../input/page.ts';
import { type Baseline, isVisibleIn, type Origin } from './baseline.ts';

export interface CurrentPage {
  page: Page | InputFailure;
  origin: Origin;
  /** Whether the user named it in this run. */
  isNamed: boolean;
}

const NAME_IT = 'if it is yours, name it once as an input of snapshot or watch';

/** The named inputs as they are now, or else the pages of the baseline. */
export async function* currentPages(
  baseline: Baseline,
  options: InputOptions & { inputs?: readonly string[] },
): AsyncGenerator<CurrentPage> {
  const { inputs = [] } = options;
  if (inputs.length === 0) return yield* readAgain(baseline, baseline.required(), options);
  const sources = await listSources(inputs);
  const named = namesOf(sources);
  for await (const page of readSources(sources, { ...options, namedUrls: inputs })) {
    const isNamed = named.has(page.name);
    yield { page, origin: await baseline.originOf(page, isNamed ? [page.name] : []), isNamed };
  }
}

/** The URLs and files among the sources. The name of a page in an archive or a pipe is not the user's word. */
export function namesOf(sources: readonly Source[]): Set<string> {
  return new Set(sources.filter((source) => 'address' in source || source.isFile).map(({ name }) => name));
}

/** The pages of these snapshots. URLs that the user has not named come last. */
export async function* readAgain(
  baseline: Baseline,
  snapshots: readonly Origin[],
  options: InputOptions,
): AsyncGenerator<CurrentPage> {
  const own: Source[] = [];
  const unnamed: Source[] = [];
  const origins = new Map<string, Origin>();
  for (const saved of snapshots) {
    const source = saved.kind === 'file' ? fileSourceOf(baseline, saved) : await urlSourceOf(saved);
    origins.set(source.name, saved);
    const isOwn = !('address' in source) || options.namedUrls?.includes(source.address) || baseline.named(saved);
    if (isOwn) own.push(source);
    else if (await mayRequest(source.address, options)) unnamed.push(source);
    else unnamed.push(refused(source.name, `only its snapshot names this URL, so it gets no credentials; ${NAME_IT}`));
  }
  const ownUrls = own.flatMap((source) => ('address' in source ? source.address : []));
  // Each has its own client, as a client's rights and cookies hold for a whole host.
  const readers = [
    readSources(own, { ...options, namedUrls: [...(options.namedUrls ?? []), ...ownUrls] }),
    readSources(unnamed, { ...options, namedUrls: [] }),
  ];
  for (const reader of readers) {
    for await (const page of reader) {
      const origin = origins.get(page.name) ?? (await baseline.originOf(page, []));
      yield { page: withAdvice(page, reader === readers[1]), origin, isNamed: false };
    }
  }
}

/** In a run with credentials, a URL that the user did not name is not read as a guest, which would look like a change. */
export async function mayRequest(url: string, options: InputOptions): Promise<boolean> {
  const { hasCredentials } = await import('../net/request-headers.ts');
  if (!hasCredentials(options)) return true;
  const { origin } = new URL(url);
  return options.credentialUrls?.some((allowed) => URL.parse(allowed)?.origin === origin) === true;
}

async function urlSourceOf({ source }: Origin): Promise<Source> {
  const { isHttp, withoutCredentials } = await import('../net/target.ts');
  const url = URL.parse(source);
  if (!url || !isHttp(url)) return refused(source, 'it was saved with no address, so it cannot be read again');
  const address = withoutCredentials(source);
  return { name: address, address };
}

/** The source is one file's path, and never a folder, a glob or stdin. */
function fileSourceOf(baseline: Baseline, saved: Origin): Source {
  const name = baseline.inputOf(saved);
  const named = baseline.named(saved);
  const outside = refused(
    name,
    `only its snapshot names this file, which is hidden or outside the recipe's folder; ${NAME_IT}`,
  );
  // Not even looked at, as on Windows a path can lead to another machine.
  if (named === undefined && !isVisibleIn(path.resolve(baseline.root), path.resolve(name))) return outside;
  try {
    if (fs.realpathSync(name) !== named && !baseline.reaches(name)) return outside;
    return fs.statSync(name).isFile() ? fileSource(name) : refused(name, 'it is not a file');
  } catch (error) {
    return failedSource(name, error);
  }
}

const refused = (name: string, reason: string) => failedSource(name, new InputError(reason));

function withAdvice(page: Page | InputFailure, isUnnamed: boolean): Page | InputFailure {
  if (!isUnnamed || !('error' in page) || Object(page.error.cause).kind !== 'private-address') return page;
  const { message, cause } = page.error;
  return { ...page, error: new InputError(`${message}, or ${NAME_IT}`, { cause }) };
}
