import { UsageError } from '../base/errors.ts';
import type { Document } from '../dom/document.ts';
import type { Node } from '../dom/node.ts';
import { compileQuery } from '../query/index.ts';

/** Makes the function that finds what a CSS selector or XPath expression matches; without one, the whole page. */
export function selector(text: string | undefined): (document: Document) => Node[] {
  if (text === undefined) return (document) => [document];
  const query = compileQuery(text);
  return (document) => {
    const result = query.evaluate(document.tree, document.index);
    if (Array.isArray(result)) return document.nodesAt(result);
    throw new UsageError(`${text} gives a ${typeof result}, but a selection must give nodes`);
  };
}
