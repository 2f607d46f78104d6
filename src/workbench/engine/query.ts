import { asText } from '../../export/values.ts';
import { compileQuery, isXPath } from '../../query/index.ts';
import { formatNumber } from '../../query/xpath/values.ts';
import { take } from '../../recipe/take.ts';
import { ROOT } from '../../tree/layout.ts';
import type { QueryResult, RequestOf } from '../protocol.ts';
import { valuesAt } from './json-query.ts';
import { placeOf } from './origin.ts';
import { problemOf } from './preview.ts';
import { shownElement, type Workspace } from './workspace.ts';

const MOST_SAMPLES = 50;
const LONGEST_SAMPLE = 200;

export function query({ selector, page }: RequestOf<'query'>, workspace: Workspace): QueryResult {
  const document = workspace.document(page);
  const none: QueryResult = { language: isXPath(selector) ? 'XPath' : 'CSS', nodes: [], samples: [] };
  try {
    if (document.pageType === 'json') {
      none.language = 'JSONPath';
      const found = valuesAt(document, selector);
      return { ...none, value: asText(found.length === 1 ? found[0] : found).slice(0, MOST_SAMPLES * LONGEST_SAMPLE) };
    }
    const result = compileQuery(selector).evaluate(document.tree, ROOT);
    if (typeof result !== 'object') {
      return { ...none, value: typeof result === 'number' ? formatNumber(result) : String(result) };
    }
    const matches = document.nodesAt(result);
    const samples = matches.slice(0, MOST_SAMPLES).map((node) => ({
      ...placeOf(node),
      text: (take(node, 'text') || node.outerHTML).slice(0, LONGEST_SAMPLE),
    }));
    return { ...none, nodes: matches.map((node) => shownElement(node).index), samples };
  } catch (error) {
    return { ...none, problem: problemOf(error) };
  }
}
