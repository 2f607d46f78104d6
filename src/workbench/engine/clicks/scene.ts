import type { Document } from '../../../dom/document.ts';
import type { Node } from '../../../dom/node.ts';
import type { ExplainedRecord } from '../../../recipe/index.ts';
import { EXTRACTORS } from '../../../recipe/parsers/extractors.ts';
import { Recipe } from '../../../recipe/recipe.ts';
import { translate } from '../../../recipe/translate.ts';
import { kindsOf, NO_KIND, TOP_LEVEL } from '../../../run/page-kinds.ts';
import { counted } from '../../protocol.ts';
import { hasValue } from '../../table.ts';
import { RecipeText } from '../recipe-text.ts';
import { explain, isDetail, isOfColumn, kindOfPage } from '../rows.ts';
import type { SharedPage } from '../tasks.ts';
import type { Workspace } from '../workspace.ts';
import { withVisit } from './details.ts';
import { firstSelector } from './fields.ts';

/** What a recipe really gives on a page. All that a click reports comes from here. */
export class Outcome {
  readonly explained: ExplainedRecord[];

  constructor(explained: ExplainedRecord[]) {
    this.explained = explained;
  }

  get rows(): number {
    return this.explained.length;
  }

  /** The elements of the rows. */
  get records(): Node[] {
    return this.explained.flatMap(({ node }) => (node?.type === 'element' ? node : []));
  }

  filled(field: string): number {
    return this.explained.filter(({ record }) => hasValue(record[field])).length;
  }

  share(field: string): string {
    return `${this.filled(field).toLocaleString('en')} of ${counted(this.rows, 'row')}`;
  }

  /** Whether all rows read one value in one place. */
  isUniform(field: string): boolean {
    const values = new Set(this.explained.map(({ record }) => JSON.stringify(record[field])));
    return values.size === 1 && new Set(this.matchesOf(field)).size === 1;
  }

  /** The nodes that a field reads. */
  matchesOf(field: string): Node[] {
    return this.explained.flatMap(({ values }) =>
      values.flatMap((value) => (isOfColumn(value, field) && value.node) || []),
    );
  }
}

/** A page, and what the recipe makes of it so far. */
export interface Setting extends Pick<Outcome, 'matchesOf'> {
  page: SharedPage;
  document: Document;
  /** Seen from the page's kind. */
  recipe: RecipeText;
  /** Whether the page is that of a row. */
  isDetail: boolean;
  each: string | undefined;
  records: Node[];
  /** The loaded pages that may be of the same kind. */
  pages: Document[];
  /** Tries a changed recipe. */
  outcome(recipe: RecipeText): Outcome;
}

/** With the element that was clicked. */
export interface Scene extends Setting {
  node: Node;
}

export async function settingOf(
  { text, page: id }: { text: string; page: number },
  workspace: Workspace,
): Promise<Setting> {
  const [page, document] = [workspace.page(id), workspace.document(id)];
  const top = RecipeText.read(text);
  const compiled = top.isBlank ? undefined : await workspace.recipe(text);
  const kindOf = (one: SharedPage) => (compiled ? kindOfPage(compiled, one) : isDetail(one) ? NO_KIND : TOP_LEVEL);
  const isNew = kindOf(page) === NO_KIND;
  const kind = isNew ? top.kinds.length : kindOf(page);
  const recipe = isNew ? await withVisit(top, page, workspace) : top.at(kind);
  const outcome = (edited: RecipeText) => {
    const { text: source } =
      Object.keys(edited.fields).length > 0 ? edited : edited.set(['fields', 'any'], { page: 'url' });
    // Any sandbox that it needs was loaded with the recipe before the change.
    const whole = new Recipe(translate(source, { plugins: workspace.plugins }, EXTRACTORS), source, workspace.plugins);
    return new Outcome(explain(kindsOf(whole)[kind].recipe as Recipe, document));
  };
  const now = outcome(recipe);
  const each = firstSelector(recipe.data.each);
  const isAlike = (one: SharedPage) =>
    kindOf(one) === kindOf(page) && workspace.document(one.id).pageType === document.pageType;
  return {
    ...{ page, document, recipe, each, outcome },
    isDetail: kind > TOP_LEVEL,
    records: each === undefined ? [] : now.explained.flatMap((record) => record.node ?? []),
    matchesOf: (field) => now.matchesOf(field),
    pages: workspace.pages.filter(isAlike).map((one) => workspace.document(one.id)),
  };
}

export function recordOf(node: Node, records: readonly Node[]): Node | undefined {
  return records.findLast((record) => record.index <= node.index && node.index < node.tree.end(record.index));
}
