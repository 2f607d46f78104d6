// New columns, and new rows.
import { UsageError } from '../../../base/errors.ts';
import type { Node } from '../../../dom/node.ts';
import { mainLists } from '../../../infer/lists/main-list.ts';
import { selectorFromRoot } from '../../../infer/selectors/from-root.ts';
import { type GeneratedSelector, recordAround, selectorFor } from '../../../infer/selectors/index.ts';
import { outlineOf } from '../../../infer/selectors/outline.ts';
import { siteOf } from '../../../net/urls.ts';
import { isXPath } from '../../../query/index.ts';
import { suggestField } from '../../../upkeep/suggest-field.ts';
import { counted, type Edit } from '../../protocol.ts';
import { RecipeText } from '../recipe-text.ts';
import { startOf } from '../start.ts';
import { fieldDefinition, freeName, withSelector } from './fields.ts';
import { recordOf, type Scene, type Setting } from './scene.ts';

/** A type stays if it can read this share of the values. "Sold out" among prices does not make them text. */
const LEAST_READABLE = 0.6;
const STRUCK = 'del, s, del *, s *';

/** Adds a field, and says what the recipe then gives. It is refused if that is nothing. */
export function withField(
  setting: Setting,
  name: string,
  selector: string,
  options: { as?: string; all?: true } = {},
): Edit {
  const trial = (as: string | undefined) => {
    const recipe = setting.recipe.set(['fields', name], fieldDefinition(selector, { ...options, as }));
    return { recipe, outcome: setting.outcome(recipe) };
  };
  const plain = trial(undefined);
  const typed = options.as === undefined ? plain : trial(options.as);
  const { recipe, outcome } = typed.outcome.filled(name) >= LEAST_READABLE * plain.outcome.filled(name) ? typed : plain;
  if (outcome.filled(name) === 0)
    throw new UsageError('that gives no value; click the text itself, or the element around it');
  const isSame = outcome.rows > 1 && outcome.isUniform(name) && outcome.filled(name) === outcome.rows;
  const extent =
    setting.each === undefined ? '' : isSame ? ', the same in every row' : `, found in ${outcome.share(name)}`;
  const joins = setting.isDetail ? ' Process reads it from the page of each row.' : '';
  return { text: recipe.text, field: name, message: `Added “${name}”${extent}.${joins}` };
}

/** Whether the element comes after a record as its like come after the others, as a <dd> does. */
export function followsRecords({ node, each, records }: Scene): boolean {
  return (selectorFor(node, { each })?.matches.length ?? 0) > Math.max(1, records.length / 2);
}

export function addField(
  scene: Scene,
  clicked: Node,
  { mayBeOutside = false, as }: { mayBeOutside?: boolean; as?: 'file' } = {},
): Edit {
  const { recipe, each, records, pages } = scene;
  const { name, node, ...guess } = suggestField(clicked, recipe.columns);
  const isOutside = each !== undefined && !recordOf(node, records) && (mayBeOutside || !followsRecords(scene));
  const selector = isOutside ? selectorFromRoot(node) : selectorFor(node, { each, name, pages })?.selector;
  if (selector === undefined) throw new UsageError('no selector sets this element apart; try the one around it');
  if (as === 'file')
    return withField(scene, freeName(node.parent?.name === 'img' ? 'image_file' : 'file', recipe.columns), selector, {
      as,
    });
  const isPrice = guess.as === 'number' && name.includes('price');
  return withField(scene, name, isPrice ? withoutStruck(selector, node) : selector, { as: guess.as });
}

/** The first reduced price may be on a later page, where the old one comes first and looks like all others. */
function withoutStruck(selector: string, node: Node): string {
  const isPlain = !isXPath(selector) && !/[:,]/.test(selector) && node.type === 'element' && !node.matches(STRUCK);
  return isPlain ? `${selector}:not(${STRUCK})` : selector;
}

export function startList(scene: Scene): Edit {
  const list = listAround(scene);
  if (!list) throw new UsageError('nothing like this repeats on the page; click a value in a list');
  const { selector: each, matches: records } = list;
  const recipe = (scene.each === undefined ? movedInto(scene, each, records) : emptied(scene)).set(['each'], each);
  const listed = { ...scene, recipe, each, records };
  return asFirstField(scene, addTwins(listed) ?? addField(listed, scene.node));
}

/** Where most rows have one element of this class, a label such as "Poll:" before the clicked one does not set it apart. */
function addTwins(scene: Scene): Edit | undefined {
  const { node, recipe, each, records } = scene;
  const isMost = ({ length }: Node[]) => length > records.length / 2;
  if (isMost(selectorFor(node, { each })?.matches ?? [])) return undefined;
  const twins = twinsOf(node, records);
  const found = isMost(twins) && twins.includes(node) && selectorFor(twins, { each });
  if (!found) return undefined;
  const { name, as } = suggestField(twins.findLast((twin) => twin !== node) ?? node, recipe.columns);
  return withField(scene, name, found.selector, { as });
}

/** From each row that has just one element with this one's classes. */
function twinsOf(node: Node, records: Node[]): Node[] {
  return records.flatMap((record) => {
    const found = record.xpath('.//*[@class = $classes]', { classes: node.attr('class') ?? '' });
    return found.length === 1 && found[0].text !== '' ? found : [];
  });
}

/** For an edit that has made the rows too. */
export function asFirstField({ outcome }: Setting, edit: Edit): Edit {
  const found = outcome(RecipeText.read(edit.text));
  const filled = found.filled(edit.field as string);
  const extent =
    filled < found.rows ? `, which ${filled.toLocaleString('en')} of them ${filled === 1 ? 'has' : 'have'}` : '';
  return { ...edit, message: `Found ${counted(found.rows, 'row')}, and added “${edit.field}”${extent}.` };
}

/** The list that the click is in. The page's main list counts where a look at one element finds none, or half of it. */
export function listAround({ node, document, pages }: Scene): GeneratedSelector | null {
  const own = recordAround(node, { pages });
  const [found] = mainLists(outlineOf(node.tree), []);
  const main = found && { selector: found.text, matches: document.nodesAt(found.records) };
  if (!main || !recordOf(node, main.matches)) return own;
  if (!own) {
    // In a table of facts, each value has a label of its own, and none is in a list.
    const twin = twinsOf(node, main.matches).findLast((other) => other !== node);
    return twin && recordAround(twin) ? main : null;
  }
  // Rows whose classes alternate are two lists to a single click.
  const records = new Set(main.matches);
  const isHalf = records.size >= 2 * own.matches.length - 1 && own.matches.every((one) => records.has(one));
  return isHalf ? main : own;
}

/** The page's fields as they must be written within records. */
export function movedInto(setting: Setting, each: string, records: Node[]): RecipeText {
  let { recipe } = setting;
  for (const name of Object.keys(recipe.fields)) {
    const [match] = setting.matchesOf(name);
    if (!match || match.type === 'document') continue;
    const within = recordOf(match, records) && selectorFor(match, { each, name });
    recipe = withSelector(recipe, ['fields', name], within?.selector ?? selectorFromRoot(match));
  }
  return recipe;
}

/** Without the rows and all that names their fields. On another site, nothing of the old crawl is of use. */
export function emptied({ recipe, page, isDetail }: Setting): RecipeText {
  const start = startOf(recipe);
  if (!isDetail && page.url && start.length > 0 && !start.map(siteOf).includes(siteOf(page.url)))
    return RecipeText.read('');
  const own = ['fields', 'key', 'visit'].filter((key) => key in recipe.data).map((key) => [key]);
  const joins = isDetail ? [] : ['visit', 'pages'].filter((key) => key in recipe.crawl);
  const crawl =
    joins.length > 0 && joins.length === Object.keys(recipe.crawl).length
      ? [['crawl']]
      : joins.map((key) => ['crawl', key]);
  return [...own, ...crawl].reduce((edited, path) => edited.remove(path), recipe);
}
