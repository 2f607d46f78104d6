// XPath 1.0 has no lists of strings, so `tokenize()` gives a string, its first token, with the whole
// list beside it for what can use one: predicates, comparisons, count() and string-join().
import { END, HEAD, Kind, LITERAL, NONE, PARENT, ROOT, ROW } from '../../tree/layout.ts';
import { Tree } from '../../tree/tree.ts';
import { keepWhere, type Predicate } from '../step.ts';
import { type Evaluate, type Expression, remembered } from './expression.ts';

export function tokenList(uses: number, evaluate: Evaluate<string[]>, isSingle = false): Expression {
  const list = remembered(uses, evaluate);
  return { type: 'string', uses, tokens: { list, isSingle }, evaluate: (...focus) => list(...focus)[0] ?? '' };
}

export function filterTokens(list: Evaluate<string[]>, predicates: Predicate[]): Evaluate<string[]> {
  return (run, node, position, size) => {
    const tokens = list(run, node, position, size);
    const onTokens = { ...run, tree: treeOfTexts(run.tree, tokens), scope: ROOT };
    const ids = tokens.map((_, index) => index + 1);
    return predicates
      .reduce((kept, predicate) => keepWhere(onTokens, kept, predicate), ids)
      .map((id) => tokens[id - 1]);
  };
}

/** A predicate needs a node for its ".", so each token becomes a text node. */
function treeOfTexts(page: Tree, texts: string[]): Tree {
  const rows = new Int32Array((texts.length + 1) * ROW);
  rows[HEAD] = Kind.Fragment;
  rows[PARENT] = NONE;
  rows[END] = texts.length + 1;
  for (let id = 1; id <= texts.length; id++) {
    rows[id * ROW + HEAD] = Kind.Text | LITERAL;
    rows[id * ROW + END] = id + 1;
  }
  return new Tree({ ...page, rows, literals: new Map(texts.map((text, index) => [index + 1, text])) });
}
