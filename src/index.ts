export {
  InputError,
  LimitError,
  OutputError,
  QueryError,
  SourceError,
  TagsiftError,
  UsageError,
} from './base/errors.ts';
export * from './crawl/check-links/index.ts';
export * from './crawl/index.ts';
export * from './crawl/mirror/index.ts';
export * from './crawl/seeds/index.ts';
export { Document, type FragmentOptions, type ParseOptions, parse, parseFragment } from './dom/document.ts';
export { Node, type NodeType, type SourceRange, type XPathResult, type XPathVariables } from './dom/node.ts';
export * from './export/index.ts';
export * from './extractors/index.ts';
export type { ParseError } from './html/errors/find-errors.ts';
export { type EventOptions, EventParser, streamEvents } from './html/stream/event-parser.ts';
export type { HtmlEvent } from './html/stream/event-sink.ts';
export { createArchive, type InputFailure, type InputOptions, type Page, readInputs } from './input/index.ts';
export * from './net/index.ts';
export { loadPlugin, type Plugin } from './plugins/index.ts';
export * from './recipe/index.ts';
export * from './rewrite/index.ts';
export { type ExtractAllOptions, extractAll } from './threads/extract-all.ts';
export type { Extraction } from './threads/extract-page.ts';
export * from './upkeep/index.ts';
export { startWorkbench, type Workbench, type WorkbenchOptions } from './workbench/index.ts';
