import { cssQuery, xpathQuery } from '../../src/query/index.ts';
import { attributeName } from '../../src/tree/attributes.ts';
import { Kind, NONE, ROOT } from '../../src/tree/layout.ts';
import { treeOf } from './support.js';

// Both sides number the nodes other than attributes in document order, and ask from every `stride`th element.

function askInBrowser({ html, css, xpath, stride }) {
  const doc = new DOMParser().parseFromString(html, 'text/html');
  doc.doctype?.remove();
  const numbers = new Map();
  const iterator = doc.createNodeIterator(doc);
  for (let node = iterator.nextNode(); node; node = iterator.nextNode()) numbers.set(node, numbers.size);
  const label = (node) => (node.ownerElement ? `${numbers.get(node.ownerElement)}@${node.name}` : numbers.get(node));
  const contexts = [doc, ...[...doc.querySelectorAll('*')].filter((_, index) => stride && index % stride === 0)];
  const evaluate = (expression, context) => {
    const { resultType: type } = doc.evaluate(expression, context, null, XPathResult.ANY_TYPE);
    const result = doc.evaluate(expression, context, null, type > 3 ? XPathResult.ORDERED_NODE_SNAPSHOT_TYPE : type);
    if (type <= 3) return String(result[['numberValue', 'stringValue', 'booleanValue'][type - 1]]);
    return Array.from({ length: result.snapshotLength }, (_, index) => label(result.snapshotItem(index))).join();
  };
  const select = (selector, context) => [...context.querySelectorAll(selector)].map(label).join();
  const answers = (queries, ask) =>
    queries.map((query) => {
      try {
        return contexts.map((context) => ask(query, context));
      } catch {
        return ['error'];
      }
    });
  return JSON.stringify([...answers(css, select), ...answers(xpath, evaluate)]);
}

function askHere({ html, css, xpath, stride }) {
  const tree = treeOf(html);
  const ids = Array.from({ length: tree.end(ROOT) }, (_, id) => id);
  const numbered = ids.filter((id) => tree.kind(id) !== Kind.Attribute && tree.kind(id) !== Kind.Doctype);
  const numbers = new Map(numbered.map((id, index) => [id, index]));
  const label = (id) => numbers.get(id) ?? `${numbers.get(tree.parent(id))}@${attributeName(tree, id)}`;
  const elements = ids.filter((id) => tree.kind(id) === Kind.Element);
  const contexts = [ROOT, ...elements.filter((_, index) => stride && index % stride === 0)];
  const answer = (query, context) => {
    const value = query.evaluate(tree, context);
    if (!Array.isArray(value)) return String(value);
    return query.first(tree, context) === (value[0] ?? NONE) ? value.map(label).join() : 'first() is not the first';
  };
  const answers = (queries, compile) =>
    queries.map((text) => {
      try {
        return contexts.map((context) => answer(compile(text), context));
      } catch (error) {
        if (error.name === 'QueryError') return ['error'];
        throw error;
      }
    });
  return [...answers(css, cssQuery), ...answers(xpath, xpathQuery)];
}

/** The queries that Chromium answers in another way, each with the first context in which it does. */
export async function differences(tab, { html, css = [], xpath = [], stride = 0 }) {
  const question = { html, css, xpath, stride };
  const expected = JSON.parse(await tab.evaluate(askInBrowser, question));
  const actual = askHere(question);
  return [...css, ...xpath].flatMap((query, index) => {
    const context = expected[index].findIndex((answer, at) => answer !== actual[index][at]);
    return context < 0 ? [] : { query, context, chromium: expected[index][context], here: actual[index][context] };
  });
}
