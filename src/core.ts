// `tagsift/core`: all that needs no Node. What it reaches may use `#platform`, but no built-in module or `Buffer`.
export {
  InputError,
  LimitError,
  OutputError,
  QueryError,
  SourceError,
  TagsiftError,
  UsageError,
} from './base/errors.ts';
export type { PageType } from './base/page-type.ts';
export { Document, type FragmentOptions, type ParseOptions, parse, parseFragment } from './dom/document.ts';
export { Node, type NodeType, type SourceRange, type XPathResult, type XPathVariables } from './dom/node.ts';
export * from './extractors/index.ts';
export type { ParseError } from './html/errors/find-errors.ts';
export { type EventOptions, EventParser, streamEvents } from './html/stream/event-parser.ts';
export type { HtmlEvent } from './html/stream/event-sink.ts';
export * from './recipe/index.ts';
export * from './rewrite/index.ts';
