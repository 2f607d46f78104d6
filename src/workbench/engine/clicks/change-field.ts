// What the bar of a selected column does.
import { UsageError } from '../../../base/errors.ts';
import { TOP_LEVEL } from '../../../run/page-kinds.ts';
import { counted, type Edit, type RequestOf } from '../../protocol.ts';
import { hasValue } from '../../table.ts';
import { RecipeText } from '../recipe-text.ts';
import { readPages, rowsOf } from '../rows.ts';
import type { Workspace } from '../workspace.ts';
import { withoutField, withType } from './fields.ts';
import { referencesTo } from './references.ts';

export async function changeField(
  { text, field, change }: RequestOf<'changeField'>,
  workspace: Workspace,
): Promise<Edit> {
  const top = RecipeText.read(text);
  const owners = top.kinds.flatMap(({ fields }, kind) => (Object.hasOwn(fields, field) ? kind : []));
  if (owners.length === 0) throw new UsageError(`"${field}" can only be changed in the editor`);
  const inEach = (edit: (recipe: RecipeText, kind: number) => RecipeText, from = top) =>
    owners.reduceRight((recipe, kind) => edit(recipe.at(kind), kind), from).at(TOP_LEVEL);
  const rowsBy = async ({ text }: RecipeText) => {
    const recipe = await workspace.recipe(text);
    return rowsOf(recipe, readPages(recipe, workspace));
  };

  if ('remove' in change) {
    const user = referencesTo(top, field).find(({ by }) => by === 'script' || (by === 'visit' && top.kinds.length > 1));
    if (user?.by === 'script') throw new UsageError(`a script uses "${field}"; change that script first`);
    if (user)
      throw new UsageError(`"${field}" leads to each row's page; first remove the columns that come from there`);
    const unnamed = withKey(top.crawl.visit === field ? top.remove(['crawl', 'visit']) : top, field, false);
    return {
      text: inEach((recipe, kind) => removed(recipe, kind, field), unnamed).text,
      message: `Removed “${field}”.`,
    };
  }
  if ('isKey' in change) {
    const edited = withKey(top, field, change.isKey);
    const [before, after] = [await rowsBy(withKey(top, undefined, false)), await rowsBy(edited)];
    const dropped = before.length - after.length;
    const effect = dropped === 0 ? 'No two rows here share it.' : `It drops ${counted(dropped, 'duplicate')} here.`;
    const message =
      edited.key.length === 0 ? 'Rows have no key.' : `A row is known by “${edited.key.join('” and “')}”. ${effect}`;
    return { text: edited.text, field, message };
  }
  if ('type' in change) {
    const edited = inEach((recipe) => withType(recipe, field, change.type));
    const filled = async (recipe: RecipeText) =>
      (await rowsBy(recipe)).filter(({ record }) => hasValue(record[field])).length;
    const lost = (await filled(top)) - (await filled(edited));
    const effect =
      lost > 0
        ? ` That empties ${counted(lost, 'row')}.`
        : change.type === 'file'
          ? ' Process downloads them into the folder “files”.'
          : '';
    return { text: edited.text, field, message: `“${field}” is read as ${change.type ?? 'text'}.${effect}` };
  }
  const name = change.rename.trim();
  if (name === '') throw new UsageError('a field needs a name');
  if (top.columns.includes(name)) throw new UsageError(`there is a field "${name}" already; choose another name`);
  const mended = referencesTo(top, field).reduce((recipe, { path, renamed }) => recipe.set(path, renamed(name)), top);
  const edited = inEach((recipe) => recipe.rename(['fields', field], name), mended);
  return { text: edited.text, field: name, message: `Renamed “${field}” to “${name}”.` };
}

/** Without a `field`, it has no key at all. */
function withKey(top: RecipeText, field: string | undefined, isKey: boolean): RecipeText {
  const others = field === undefined ? [] : top.key.filter((name) => name !== field);
  const key = isKey ? [...others, field] : others;
  if (key.length === top.key.length) return top;
  const without = 'key' in top.data ? top.remove(['key']) : top;
  return key.length === 0 ? without : without.set(['key'], key.length === 1 ? key[0] : key);
}

/** A kind of page goes with its last field, and `visit` with the last kind. */
function removed(recipe: RecipeText, kind: number, field: string): RecipeText {
  if (kind === TOP_LEVEL || Object.keys(recipe.fields).length > 1) return withoutField(recipe, field);
  const top = recipe.at(TOP_LEVEL);
  if (top.kinds.length > 2) return top.remove(['crawl', 'pages', kind - 1]);
  const keys = ['pages', 'visit'].filter((key) => key in top.crawl);
  if (keys.length === Object.keys(top.crawl).length) return top.remove(['crawl']);
  return keys.reduce((edited, key) => edited.remove(['crawl', key]), top);
}
