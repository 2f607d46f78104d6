import { fileURLToPath, pathToFileURL } from 'node:url';
import { checkArgument } from '../base/arguments.ts';
import { UsageError } from '../base/errors.ts';
import { describeError, errorCode } from '../base/system-error.ts';
import type { Exporter } from '../export/exporter.ts';
import type { RecipePlugin } from '../recipe/extension.ts';

/** The default export of a plug-in's file. */
export interface Plugin extends RecipePlugin {
  exporters?: readonly Exporter[];
}

/** The lists of a plug-in, and the function that each of their items must have. */
const METHODS = new Map([
  ['parsers', 'compile'],
  ['types', 'read'],
  ['exporters', 'write'],
]);

const files = new WeakMap<RecipePlugin, string>();

/** The file that `loadPlugin` had a plug-in from, for another thread to load it too. */
export function pluginFile(plugin: RecipePlugin): string | undefined {
  return files.get(plugin);
}

/** Imports a plug-in's file, which runs with all the rights of this process. */
export async function loadPlugin(path: string): Promise<Plugin> {
  checkArgument("the plug-in's file", path, 'a string');
  const { href } = pathToFileURL(path);
  const refuse = (reason: string, cause?: unknown) =>
    new UsageError(`cannot load the plug-in ${path}: ${reason}`, { cause });
  const plugin = await defaultExport(href, refuse);
  const lists = Object.entries(typeof plugin === 'object' ? (plugin ?? {}) : {});
  if (lists.length === 0) throw refuse('its default export must be an object with parsers, types or exporters');
  for (const [key, list] of lists) {
    const method = METHODS.get(key);
    if (method === undefined) throw refuse(`it has "${key}", but a plug-in has only parsers, types and exporters`);
    if (
      !Array.isArray(list) ||
      !list.every((item) => typeof item?.name === 'string' && typeof item[method] === 'function')
    ) {
      throw refuse(`${key} must be an array of objects, each with a name and a ${method} function`);
    }
  }
  files.set(plugin, fileURLToPath(href));
  return plugin;
}

export const isModuleName = (path: string) => /\.[cm]?[jt]s$/i.test(path);

/** Imports the function that a crawl runs in place of a recipe. It is trusted as a plug-in is. */
export async function loadSpider(path: string): Promise<object> {
  const refuse = (reason: string, cause?: unknown) => new UsageError(`cannot load ${path}: ${reason}`, { cause });
  const spider = await defaultExport(pathToFileURL(path).href, refuse);
  if (typeof spider !== 'function') throw refuse('its default export must be a function that takes a page');
  return spider;
}

async function defaultExport(href: string, refuse: (reason: string, cause: unknown) => UsageError) {
  const module = await import(href).catch((error) => {
    const isAbsent = errorCode(error) === 'ERR_MODULE_NOT_FOUND' && error.url === href;
    throw refuse(isAbsent ? 'no such file' : describeError(error), error);
  });
  return module.default;
}
