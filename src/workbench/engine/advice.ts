// What the workbench says of a page as soon as it is loaded.
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { barrierOn } from '../../extractors/barrier.ts';
import { contentReaders } from '../../extractors/content/index.ts';
import { isScriptShell } from '../../extractors/script-shell.ts';
import { selectorFor } from '../../infer/selectors/index.ts';
import { LearnError } from '../../upkeep/learn/error.ts';
import { learn } from '../../upkeep/learn/index.ts';
import { type Advice, counted, type LoginForm, type RequestOf } from '../protocol.ts';
import { RecipeText } from './recipe-text.ts';
import { isDetail } from './rows.ts';
import type { Workspace } from './workspace.ts';

const LOADS_MORE =
  /^\W*(?:load more|(?:show|view|see) more \w+|more (?:results|products|items)|(?:mehr|weitere \w+) (?:laden|anzeigen)|charger plus|cargar más|meer laden|carica altri)/i;
const LONGEST_BUTTON = 40;
/** A page with less main content than this is no article. */
const LEAST_ARTICLE = 600;
const ARTICLE = {
  title: { content: 'title' },
  author: { content: 'author' },
  date: { content: 'date' },
  text: { content: 'text' },
};
const TYPED_INPUTS =
  'input[name]:is(:not([type]), [type=text i], [type=email i], [type=tel i], [type=password i]):not([hidden], :disabled)';

export const BUTTONS = 'button, [role=button], a:is(:not([href]), [href="#"], [href^="javascript:" i])';

export const loadsMore = ({ text }: Node) => text.length <= LONGEST_BUTTON && LOADS_MORE.test(text);

export const buttonSelector = (button: Node) => selectorFor(button, { name: 'load more' })?.selector;

export function advise({ text, page: id }: RequestOf<'advise'>, workspace: Workspace): Advice {
  const [page, document] = [workspace.page(id), workspace.document(id)];
  if (document.pageType !== 'html') return { starters: [] };
  const isFetched = page.kind === 'fetched' && page.role !== 'crawled';
  const hasPassword = document.css('input[type=password]').length > 0;
  const barrier = barrierOn(document, hasPassword)?.kind;
  if (barrier) return { obstacle: barrier, login: isFetched ? loginFormOn(document) : undefined, starters: [] };
  const recipe = RecipeText.tryReading(text);
  const starters =
    recipe?.isBlank && !isDetail(page) ? [mainList, mainContent].flatMap((make) => make(recipe, document) ?? []) : [];
  const [button, ...others] = isFetched ? document.css(BUTTONS).filter(loadsMore) : [];
  const selector = button && others.length === 0 ? buttonSelector(button) : undefined;
  return {
    obstacle: starters.length === 0 && isScriptShell(document) ? 'scripts' : undefined,
    more: selector === undefined ? undefined : { label: button.text, selector },
    starters,
  };
}

const withFields = (recipe: RecipeText, fields: object) =>
  Object.entries(fields).reduce((edited, [name, field]) => edited.set(['fields', name], field), recipe);

function mainList(recipe: RecipeText, document: Document): Advice['starters'][0] | undefined {
  try {
    const { definition, records } = learn(document);
    const { text } = withFields(definition.each ? recipe.set(['each'], definition.each) : recipe, definition.fields);
    const rows = counted(records.length, 'row');
    const message = `Took ${rows} with ${counted(Object.keys(definition.fields).length, 'column')}. Click a heading to rename or remove one.`;
    return { label: `Take the main list (${rows})`, edit: { text, message } };
  } catch (error) {
    if (error instanceof LearnError) return undefined;
    throw error;
  }
}

function mainContent(recipe: RecipeText, document: Document): Advice['starters'][0] | undefined {
  if (contentReaders(document).text().length < LEAST_ARTICLE) return undefined;
  const { text } = withFields('each' in recipe.data ? recipe.remove(['each']) : recipe, ARTICLE);
  return {
    label: 'Take the main text',
    edit: { text, message: 'Each page gives its title, author, date and text, on any site.' },
  };
}

function loginFormOn(document: Document): LoginForm | undefined {
  const form = document.css('input[type=password][name]')[0]?.closest('form');
  if (!form || document.url === null) return undefined;
  const labelOf = (input: Node) =>
    (form.xpath('.//label[@for = $id]', { id: input.attr('id') ?? '' })[0] ?? input.closest('label'))?.text ||
    (input.attr('aria-label') ?? input.attr('placeholder'));
  const inputs = form.css(TYPED_INPUTS).map((input) => {
    const name = input.attr('name') ?? '';
    return { name, label: labelOf(input) || name, isPassword: input.matches('[type=password i]') };
  });
  return { url: document.url, inputs };
}
