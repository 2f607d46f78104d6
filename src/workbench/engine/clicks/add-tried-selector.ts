// A selector that was tried on the whole page becomes a field that reads just what it matched there.
import { UsageError } from '../../../base/errors.ts';
import type { Node } from '../../../dom/node.ts';
import { selectorFromRoot } from '../../../infer/selectors/from-root.ts';
import { recordAround, selectorFor } from '../../../infer/selectors/index.ts';
import { compileQuery } from '../../../query/index.ts';
import { ROOT } from '../../../tree/layout.ts';
import { suggestField } from '../../../upkeep/suggest-field.ts';
import { counted, type Edit, type RequestOf } from '../../protocol.ts';
import type { RecipeText } from '../recipe-text.ts';
import type { Workspace } from '../workspace.ts';
import { movedInto, withField } from './add-field.ts';
import { addTriedPath } from './add-tried-path.ts';
import { fieldDefinition, freeName, withSelector } from './fields.ts';
import { type Setting, settingOf } from './scene.ts';

export async function addTried(request: RequestOf<'addTried'>, workspace: Workspace): Promise<Edit> {
  const { selector } = request;
  const setting = await settingOf(request, workspace);
  const { document, recipe, each } = setting;
  if (document.pageType === 'json') return addTriedPath(setting, selector);
  const result = compileQuery(selector).evaluate(document.tree, ROOT);
  if (typeof result !== 'object') return withField(setting, freeName('value', recipe.columns), selector);
  const matches = document.nodesAt(result);
  if (matches.length === 0) throw new UsageError('it matches nothing on this page; change the selector');
  const { name } = suggestField(matches[0], recipe.columns);
  const wanted = new Set(matches);
  for (const edited of candidates(setting, name, selector, matches)) {
    const outcome = setting.outcome(edited);
    const read = outcome.matchesOf(name);
    const isExact = new Set(read).size === wanted.size && read.every((node) => wanted.has(node));
    if (!isExact || outcome.filled(name) === 0 || (matches.length > 1 && read.length > matches.length)) continue;
    const extent =
      each === undefined && outcome.rows === 1
        ? `with ${counted(read.length, 'value')}`
        : `found in ${outcome.share(name)}`;
    return { text: edited.text, field: name, message: `Added “${name}”, ${extent}.` };
  }
  throw new UsageError(
    each === undefined
      ? 'these matches have no text; select an attribute, as in img::attr(src)'
      : `these matches are empty, or not all within your rows (${each}); narrow the selector, or start a new recipe`,
  );
}

/** Ways to write it, the plainest first. */
function* candidates(setting: Setting, name: string, selector: string, matches: Node[]): Generator<RecipeText> {
  const { recipe, each } = setting;
  function* within(base: RecipeText, records: string | undefined) {
    const own = records === undefined ? selector : selector.replace(/^(?=\/\/)/, '.');
    for (const all of [undefined, true] as const) {
      yield base.set(['fields', name], fieldDefinition(own, { all }));
      const found = records === undefined ? null : selectorFor(matches, { each: records, name, all: all === true });
      if (found) yield base.set(['fields', name], fieldDefinition(found.selector, { all }));
    }
  }
  if (each === undefined && recipe.isBlank && matches.length > 1 && !setting.isDetail) {
    const list = recordAround(matches[0]);
    if (list?.matches.length === matches.length) yield* within(recipe.set(['each'], list.selector), list.selector);
    yield recipe.set(['each'], selector).set(['fields', name], '.');
  }
  yield* within(recipe, each);
  if (each === undefined) return;
  if (matches.length === 1) yield recipe.set(['fields', name], selectorFromRoot(matches[0]));
  // The rows may be too small to hold these, as they are if an earlier selector became `each` itself.
  const wider = matches.length > 1 && recordAround([...setting.records.slice(0, 1), matches[0]]);
  if (wider && wider.matches.length === setting.records.length)
    yield* within(
      withSelector(movedInto(setting, wider.selector, wider.matches), ['each'], wider.selector),
      wider.selector,
    );
}
