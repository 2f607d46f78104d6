// What importing the library loads: parsing and queries, and the classes and constants, which cannot wait for a call.
export {
  InputError,
  LimitError,
  OutputError,
  QueryError,
  SourceError,
  TagsiftError,
  UsageError,
} from './base/errors.ts';
export { CRAWL_DEFAULTS } from './crawl/settings.ts';
export { Document, type FragmentOptions, type ParseOptions, parse, parseFragment } from './dom/document.ts';
export { Node, type NodeType, type SourceRange, type XPathResult, type XPathVariables } from './dom/node.ts';
export type { ParseError } from './html/errors/find-errors.ts';
export { type EventOptions, EventParser, streamEvents } from './html/stream/event-parser.ts';
export type { HtmlEvent } from './html/stream/event-sink.ts';
export { FetchError } from './net/fetch-error.ts';
export { NET_DEFAULTS } from './net/options.ts';
export { Unreadable } from './recipe/extension.ts';
export { RecipeError, RunawayError } from './recipe/problems.ts';
export { TAKE_NAMES } from './recipe/take.ts';
export { LearnError, type MissingValue } from './upkeep/learn/error.ts';
