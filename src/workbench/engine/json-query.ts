import type { Document } from '../../dom/document.ts';
import { compile } from '../../recipe/index.ts';
import { TIME_LIMIT_MS } from './workspace.ts';

/** All that a JSONPath finds on a JSON page. */
export function valuesAt(document: Document, path: string): unknown[] {
  return compile({ fields: { found: { path, all: true } } }).extract(document, { timeLimit: TIME_LIMIT_MS })[0].found;
}
