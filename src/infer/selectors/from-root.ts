import type { Node } from '../../dom/node.ts';
import { xpathQuery } from '../../query/index.ts';
import { ROOT } from '../../tree/layout.ts';
import { labelCandidates, xpathString } from './label-paths.ts';
import { kindOfName, NameKind } from './names.ts';
import { type Outline, outlineOf } from './outline.ts';

const MOST_ANCESTORS = 4;

/** An XPath for a value outside a page's records. Unlike CSS, it finds that value from within each of them. */
export function selectorFromRoot(node: Node): string {
  const outline = outlineOf(node.tree);
  const element = outline.elementOf(node.index);
  const own = stepsOf(outline, node.document.nodeAt(element));
  const around = node.document.nodesAt(outline.ancestors(element).slice(0, MOST_ANCESTORS));
  const paths = [
    ...own,
    ...labelCandidates(outline, element, ROOT, '//').map(({ text }) => text),
    ...around.flatMap((ancestor) => stepsOf(outline, ancestor)).flatMap((outer) => own.map((step) => outer + step)),
  ];
  const matchesOf = (path: string) => xpathQuery(path).select(node.tree, ROOT);
  const path =
    paths.find((one) => String(matchesOf(one)) === String(element)) ??
    `(${own[0]})[${matchesOf(own[0]).indexOf(element) + 1}]`;
  return node.type === 'attribute' ? `${path}/@${node.name}` : path;
}

function stepsOf(outline: Outline, element: Node): string[] {
  const name = /^[a-z][\w-]*$/i.test(element.name) ? element.name : '*';
  const lasts = (word: string | null): word is string => word !== null && kindOfName(word) === NameKind.Meaningful;
  const tests = [
    ...['itemprop', 'id'].flatMap((key) => [element.attr(key)].filter(lasts).map((id) => `@${key}=${xpathString(id)}`)),
    ...outline
      .classes(element.index)
      .filter(lasts)
      .map((word) => `contains(@class, ${xpathString(word)})`),
  ];
  return [...tests.map((test) => `//${name}[${test}]`), `//${name}`];
}
