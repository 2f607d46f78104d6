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
export { readableText } from './tree/readable-text.ts';
