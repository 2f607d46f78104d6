export { InputError, LimitError, QueryError, SourceError, TagsiftError, UsageError } from './base/errors.ts';
export { readableText } from './tree/readable-text.ts';
