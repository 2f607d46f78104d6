export {
  InputError,
  LimitError,
  OutputError,
  QueryError,
  SourceError,
  TagsiftError,
  UsageError,
} from './base/errors.ts';
export * from './export/index.ts';
export { type InputFailure, type InputOptions, type Page, readInputs } from './input/index.ts';
export { readableText } from './tree/readable-text.ts';
