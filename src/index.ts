// Each of these but the core loads with the first call of one of its functions; see scripts/entry-points.js.
export * from './core.ts';
export * from './crawl/check-links/index.ts';
export * from './crawl/index.ts';
export * from './crawl/mirror/index.ts';
export { runWorker, type WorkerOptions } from './crawl/queue/index.ts';
export * from './crawl/seeds/index.ts';
export * from './export/index.ts';
export * from './extractors/index.ts';
export { createArchive, type InputFailure, type InputOptions, type Page, readInputs } from './input/index.ts';
export * from './net/index.ts';
export { loadPlugin, type Plugin } from './plugins/index.ts';
export * from './recipe/index.ts';
export * from './rewrite/index.ts';
export { type ExtractAllOptions, extractAll } from './threads/extract-all.ts';
export type { Extraction } from './threads/extract-page.ts';
export * from './upkeep/index.ts';
export { startWorkbench, type Workbench, type WorkbenchOptions } from './workbench/index.ts';
