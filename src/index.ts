// Importing this loads no heavy package: an async function imports those that it needs.
export * from './core.ts';
export type * from './crawl/index.ts';
export { runWorker, type WorkerOptions } from './crawl/queue/index.ts';
export { CRAWL_DEFAULTS } from './crawl/settings.ts';
export * from './export/index.ts';
export { createArchive, type InputFailure, type InputOptions, type Page, readInputs } from './input/index.ts';
export * from './jobs/check-links/index.ts';
export * from './jobs/mirror/index.ts';
export type * from './jobs/seeds/index.ts';
export * from './net/index.ts';
export { crawl, exportCrawl, seeds } from './on-demand.ts';
export { loadPlugin, type Plugin } from './plugins/index.ts';
export { loadRecipe, prepare } from './recipe/load.ts';
export { type ExtractAllOptions, extractAll } from './threads/extract-all.ts';
export type { Extraction } from './threads/extract-page.ts';
export * from './upkeep/index.ts';
export { LearnError, type MissingValue } from './upkeep/learn/error.ts';
export { startWorkbench, type Workbench, type WorkbenchOptions } from './workbench/index.ts';
