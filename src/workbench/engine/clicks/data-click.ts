// A click in the tree of a JSON or XML page.
import { UsageError } from '../../../base/errors.ts';
import { urlResolver } from '../../../run/crawl-facts.ts';
import type { Click, Edit } from '../../protocol.ts';
import { type DataNode, dataNodes, jsonPathOf, lineageOf, xpathOf } from '../data-tree.ts';
import type { Workspace } from '../workspace.ts';
import { asFirstField, emptied, withField } from './add-field.ts';
import { pagingBy, pagingOfAddress, URL_VALUE } from './data-paging.ts';
import { firstSelector, freeName } from './fields.ts';
import { follow } from './follow.ts';
import type { Setting } from './scene.ts';

type Offers = NonNullable<Edit['offers']>;

export function dataClick(setting: Setting, { node: id, intent }: Click, workspace: Workspace): Edit {
  const { document, recipe, each } = setting;
  const node = dataNodes(document).find((one) => one.id === id);
  if (node?.value === undefined) throw new UsageError('click a value, and not the group around it');
  const isJson = document.pageType === 'json';
  const lineage = lineageOf(node).slice(isJson ? 1 : 0);
  if (intent === 'list') return startRows({ ...setting, recipe: emptied(setting) }, lineage, listDepth(lineage));
  const rows = each === undefined ? 0 : setting.outcome(recipe).rows;
  const byAddress = intent === 'count-pages' && pagingOfAddress(document.url, rows);
  if (byAddress) return follow(setting, byAddress, false, workspace);

  const isRow = (step: DataNode, depth: number) =>
    isJson ? jsonPathOf(lineage.slice(0, depth + 1)) === each : setting.records.some(({ index }) => index === step.id);
  const depth = lineage.findIndex(isRow) + 1;
  if (depth > 0) {
    const edit = addValue(setting, lineage, depth);
    const [detail] = intent === 'detail' ? urlResolver(document)([node.value]) : [];
    return detail === undefined ? edit : { text: edit.text, detail, message: '' };
  }

  const ownDepth = listDepth(lineage);
  const paging = ownDepth === 0 ? pagingBy(lineage, pathFromTop(setting, lineage), document.url, rows) : undefined;
  if (paging && (intent?.startsWith('next') || (intent === undefined && paging.isLikely))) {
    const edit = follow(setting, paging.follow, intent === 'next-from-here', workspace);
    // A JSON record cannot reach a value outside itself.
    return { ...edit, offers: edit.offers?.filter((offer) => !(isJson && rows > 0 && offer.intent === 'single')) };
  }
  if (ownDepth > 0 && recipe.isBlank && !setting.isDetail && intent !== 'single')
    return startRows(setting, lineage, ownDepth);
  const offers: Offers = [
    ...(paging ? [{ label: 'It leads to the next page', intent: 'next' } as const] : []),
    ...(ownDepth > 0 ? [{ label: 'Start again with this list', intent: 'list' } as const] : []),
  ];
  if (isJson && each !== undefined)
    return { text: recipe.text, message: `This lies outside your rows, which are ${each}.`, offers };
  return { ...addValue(setting, lineage, 0), offers };
}

/** How many steps lead to an item of the outermost list. A list of one item may only wrap the real one. */
function listDepth(lineage: DataNode[]): number {
  const depths = lineage.flatMap(({ isItem, relation }, place) => (isItem && relation === undefined ? place + 1 : []));
  const hasRecords = (depth: number) => !lineage[depth - 1].isOnlyItem && depth < lineage.length;
  return depths.find(hasRecords) ?? depths[0] ?? 0;
}

function pathFromTop({ document }: Setting, steps: DataNode[]): string {
  return document.pageType === 'json' ? jsonPathOf(steps) : `/${xpathOf(steps)}`;
}

function startRows(setting: Setting, lineage: DataNode[], depth: number): Edit {
  const each = pathFromTop(setting, lineage.slice(0, depth));
  const recipe = setting.recipe.set(['each'], each);
  const { rows } = setting.outcome(recipe);
  const { offers = [], ...edit } = addValue({ ...setting, recipe, each }, lineage, depth);
  if (pagingOfAddress(setting.document.url, rows))
    offers.push({ label: 'Count through its pages', intent: 'count-pages', adds: true });
  return asFirstField(setting, { ...edit, offers });
}

/** The first `depth` steps lead to its row. */
function addValue(setting: Setting, lineage: DataNode[], depth: number): Edit {
  const { document, recipe } = setting;
  const steps = lineage.slice(depth);
  const inRow = document.pageType === 'json' ? jsonPathOf(steps) : ['.', xpathOf(steps)].filter(Boolean).join('/');
  const selector = depth > 0 ? inRow : pathFromTop(setting, steps);
  const isUrl = document.url !== null && URL_VALUE.test(lineage.at(-1)?.value ?? '');
  const all = steps.some(({ isItem, relation }) => isItem && relation === undefined) || undefined;
  const offers: Offers =
    isUrl && !all && !setting.isDetail ? [{ label: 'Open its page', intent: 'detail', adds: true }] : [];
  const reader = Object.keys(recipe.fields).find((name) => firstSelector(recipe.fields[name]) === selector);
  if (reader) return { text: recipe.text, field: reader, message: `This is in “${reader}” already.`, offers };
  const labels = lineage.flatMap(({ label }) => (typeof label === 'string' ? label.replace(/^@|^\w+:/, '') : []));
  // A second `name` is better called `brand_name` than `name_2`.
  const names = [labels.at(-1) || 'value', ...(steps.length > 1 ? [labels.slice(-2).join('_')] : [])];
  const name = names.find((one) => !recipe.columns.includes(one)) ?? freeName(names[0], recipe.columns);
  return { ...withField(setting, name, selector, { all, as: isUrl ? 'url' : undefined }), offers };
}
