import { UsageError } from '../../base/errors.ts';
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { nextLinkSelector } from '../../infer/selectors/index.ts';
import type { Click } from '../protocol.ts';
import { explain, isOfColumn } from './preview.ts';
import { RecipeText } from './recipe-text.ts';
import type { Workspace } from './workspace.ts';

/** A clicked element, and what the recipe makes of its page so far. */
export interface Scene {
  node: Node;
  recipe: RecipeText;
  each: string | undefined;
  records: Node[];
  /** The nodes that a field reads. */
  matchesOf(field: string): Node[];
  /** The loaded pages that may be of the same kind. */
  pages: Document[];
}

export async function sceneOf({ text, page, node }: Click, workspace: Workspace): Promise<Scene> {
  const document = workspace.document(page);
  const recipe = RecipeText.read(text);
  const { each } = recipe.data;
  if (each !== undefined && typeof each !== 'string') {
    throw new UsageError('clicks need "each" to be a single selector; add this field in the editor');
  }
  const runnable = recipe.isBlank ? recipe.set(['fields', 'any'], '.') : recipe;
  const explained = explain(await workspace.recipe(runnable.text), document);
  return {
    node: document.nodeAt(node),
    recipe,
    each,
    records: each === undefined ? [] : explained.flatMap((record) => record.node ?? []),
    matchesOf: (field) =>
      explained.flatMap(({ values }) => values.flatMap((value) => (isOfColumn(value, field) && value.node) || [])),
    pages: workspace.pages.map(({ id }) => workspace.document(id)),
  };
}

/** All links that lead where the page's "next" link does, such as the number of that page. */
export function nextLinksOf(document: Document): Node[] {
  const href = nextLinkSelector(document)?.matches[0].attr('href');
  return href ? document.xpath('//a[@href = $href]', { href }) : [];
}

export function recordOf(node: Node, records: readonly Node[]): Node | undefined {
  return records.findLast((record) => record.index <= node.index && node.index < node.tree.end(record.index));
}
