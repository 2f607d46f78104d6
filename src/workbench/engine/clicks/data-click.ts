// A click in the tree of a JSON or XML page.
import { UsageError } from '../../../base/errors.ts';
import { type Click, counted, type Edit } from '../../protocol.ts';
import { type DataNode, dataNodes, jsonPathOf, lineageOf } from '../data-tree.ts';
import { isData } from '../recipe-text.ts';
import type { Workspace } from '../workspace.ts';
import { withField } from './add-field.ts';
import { firstSelector, freeName } from './fields.ts';
import { follow } from './follow.ts';
import type { Setting } from './scene.ts';

const URL_VALUE = /^(?:https?:\/\/|\/|\?)\S+$/;

export function dataClick(setting: Setting, { node: id, intent }: Click, workspace: Workspace): Edit {
  const { document, recipe } = setting;
  const node = dataNodes(document).find((one) => one.id === id);
  if (node?.value === undefined) throw new UsageError('click a value, and not the group around it');
  const isJson = document.pageType === 'json';
  const lineage = lineageOf(node).slice(isJson ? 1 : 0);
  const xpathOf = (steps: DataNode[]) => steps.map(({ label }) => label).join('/');
  const fromTop = (steps: DataNode[]) => (isJson ? jsonPathOf(steps) : `/${xpathOf(steps)}`);
  const within = (steps: DataNode[]) => (isJson ? jsonPathOf(steps) : ['.', xpathOf(steps)].filter(Boolean).join('/'));
  const isUrl = URL_VALUE.test(node.value);
  const saysNext = lineage.some(({ label, isItem }) => !isItem && /next/i.test(String(label)));
  if (isUrl && (intent?.startsWith('next') || (intent === undefined && saysNext)))
    return follow(setting, fromTop(lineage), intent === 'next-from-here', workspace);

  // The rows are those that the recipe has, if this lies in one, or else the items of the outermost list.
  const own = recipe.data.each;
  const each = isData(own) && typeof own.path === 'string' ? own.path : firstSelector(own);
  const isRow = (step: DataNode, depth: number) =>
    each === undefined
      ? step.isItem && recipe.isBlank && !setting.isDetail && intent !== 'single'
      : isJson
        ? jsonPathOf(lineage.slice(0, depth + 1)) === each
        : setting.records.some(({ index }) => index === step.id);
  const depth = lineage.findIndex(isRow) + 1;
  const offers: Edit['offers'] = isUrl && depth === 0 ? [{ label: 'It is the “next” link', intent: 'next' }] : [];
  if (isJson && each !== undefined && depth === 0)
    return { text: recipe.text, message: `This lies outside your rows, which are ${each}.`, offers };
  const steps = lineage.slice(depth);
  const selector = depth > 0 ? within(steps) : fromTop(steps);
  const reader = Object.entries(recipe.fields).find(
    ([, rule]) => (isData(rule) && rule.path) === selector || firstSelector(rule) === selector,
  );
  if (reader) return { text: recipe.text, field: reader[0], message: `This is “${reader[0]}”.` };

  const label = lineage.findLast((step) => typeof step.label === 'string')?.label ?? 'value';
  const name = freeName(String(label).replace(/^@|^\w+:/, '') || 'value', recipe.columns);
  const options = {
    all: steps.some(({ isItem }) => isItem) || undefined,
    as: isUrl && document.url ? 'url' : undefined,
  } as const;
  if (each !== undefined || depth === 0) return { ...withField({ ...setting, each }, name, selector, options), offers };
  const rows = fromTop(lineage.slice(0, depth));
  const listed = recipe.set(['each'], rows);
  const edit = withField({ ...setting, recipe: listed, each: rows }, name, selector, options);
  return { ...edit, message: `Found ${counted(setting.outcome(listed).rows, 'row')}, and added “${name}”.` };
}
