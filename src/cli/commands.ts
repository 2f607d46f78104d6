import type { Command } from 'commander';

/** A file of `commands/`. It is handed a command that has its name, and gives it the rest. */
export interface CommandModule {
  define(command: Command): void;
}

/** In the order of the help. A run loads only the one that it names. */
export const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  query: () => import('./commands/query.ts'),
  extract: () => import('./commands/extract.ts'),
  'extract-data': () => import('./commands/extract-data.ts'),
  crawl: () => import('./commands/crawl.ts'),
  seeds: () => import('./commands/seeds.ts'),
  'check-links': () => import('./commands/check-links.ts'),
  mirror: () => import('./commands/mirror.ts'),
  'markdown-site': () => import('./commands/markdown-site.ts'),
  worker: () => import('./commands/worker.ts'),
  links: () => import('./commands/links.ts'),
  resources: () => import('./commands/resources.ts'),
  text: () => import('./commands/text.ts'),
  content: () => import('./commands/content.ts'),
  markdown: () => import('./commands/markdown.ts'),
  product: () => import('./commands/product.ts'),
  tables: () => import('./commands/tables.ts'),
  meta: () => import('./commands/meta.ts'),
  title: () => import('./commands/title.ts'),
  errors: () => import('./commands/errors.ts'),
  truncate: () => import('./commands/truncate.ts'),
  clean: () => import('./commands/clean.ts'),
  xml: () => import('./commands/xml.ts'),
  rewrite: () => import('./commands/rewrite.ts'),
  learn: () => import('./commands/learn.ts'),
  snapshot: () => import('./commands/snapshot.ts'),
  test: () => import('./commands/test.ts'),
  watch: () => import('./commands/watch.ts'),
  repair: () => import('./commands/repair.ts'),
  workbench: () => import('./commands/workbench.ts'),
  mcp: () => import('./commands/mcp.ts'),
};
