import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { withoutCredentials } from '../net/target.ts';
import type { Recipe } from '../recipe/index.ts';
import { urlOfStart } from '../recipe/native/start.ts';
import { fileFieldsOf } from '../run/file-fields.ts';
import { isExample } from './example.ts';
import type { WorkbenchOptions } from './index.ts';
import type { AnswerOf } from './protocol.ts';
import { type RunPlan, seedsOf } from './run/crawl.ts';
import { variablesOf } from './session/credentials.ts';

interface Output {
  format: string;
  extension: string | undefined;
  bom: boolean | undefined;
}

/** The commands that do what Process does, one a line, and what they leave to the user. */
export function commandsFor(
  recipe: Recipe,
  plan: RunPlan,
  recipeFile: string,
  { format, extension, bom }: Output,
  options: WorkbenchOptions,
): AnswerOf<'command'> {
  const { named, files, fetching, filesFolder } = plan;
  const seeds = seedsOf(recipe, plan);
  if (seeds.map(urlOfStart).some(isExample))
    throw new UsageError('the example exists only in the workbench; load a page of your own');
  const {
    offline,
    allowPrivate,
    insecure,
    userAgent,
    cookiesFile,
    maxPageBytes,
    timeout,
    retries,
    plugins = [],
  } = options;
  const shared = [
    ...plugins.flatMap((file) => ['--plugin', file]),
    ...flags({ 'user-agent': userAgent, cookies: cookiesFile, 'max-page-bytes': maxPageBytes, retries }),
    ...flags({ timeout: timeout && timeout / 1000, 'allow-private': allowPrivate, insecure }),
    ...flags({ format: extension === '.txt' && format, bom }),
  ];
  const file = asPath(path.relative('.', recipeFile));
  // As arguments they may be private, as they are here. A click writes `start` as it was after any redirect.
  const originOf = (url: string) => new URL(url).origin;
  const origins = new Set(named.map(originOf));
  const isNamed = (seed: (typeof seeds)[0]): seed is string => typeof seed === 'string' && origins.has(originOf(seed));
  const urls = seeds.every(isNamed) ? seeds.map(withoutCredentials) : [];
  const variables = variablesOf(recipe.crawl);
  const seedOrigins = new Set(urls.map(originOf));
  const trusted = variables.length > 0 ? [...new Set([...seedOrigins, ...(options.credentialUrls ?? [])])] : [];
  const crawl = [
    ...['crawl', file, ...urls],
    ...(trusted.length > 1 || urls.length === 0 ? trusted : []).flatMap((origin) => ['--credentials-for', origin]),
    ...flags({ offline, ...fetching, files: fileFieldsOf(recipe).length > 0 && asPath(filesFolder) }),
    ...[...shared, '-o', `results${extension}`],
  ];
  const output = `${seeds.length > 0 ? 'files' : 'results'}${extension}`;
  const extract = ['extract', file, ...files.map(({ name }) => asPath(name)), ...shared, '-o', output];
  const commands = [...(seeds.length > 0 ? [crawl] : []), ...(files.length > 0 ? [extract] : [])];
  const hasPassword =
    options.auth !== undefined || named.some((url) => url !== withoutCredentials(url) && url.includes('@'));
  const notes = [
    variables.length > 0 && `Set ${variables.map((name) => `TAGSIFT_VAR_${name}`).join(' and ')} in its environment.`,
    hasPassword && 'It leaves out your password: add `auth`.',
    Object.keys(options.headers ?? {}).length > 0 && 'It leaves out your headers: add `headers`.',
    Boolean(options.proxy) && 'It leaves out your proxy: add `proxy`.',
    files.length > 0 && 'The pages that you dropped or pasted must be files in that folder.',
  ];
  return { command: commands.map(commandLine).join('\n'), notes: notes.filter((note) => note !== false) };
}

function flags(values: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : value === true ? [`--${name}`] : [`--${name}`, String(value)],
  );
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
