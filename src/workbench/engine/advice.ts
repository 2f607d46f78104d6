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

interface Starter {
  label: string;
  message: string;
  each?: string;
  fields: object;
}

/** Advice is asked for with each keystroke until the recipe has a field, and learning takes far longer than one. */
const knownStarters = new WeakMap<Document, Starter[]>();

export function advise({ text, page: id }: RequestOf<'advise'>, workspace: Workspace): Advice {
  const [page, document] = [workspace.page(id), workspace.document(id)];
  if (document.pageType !== 'html') return { starters: [] };
  const isFetched = page.kind === 'fetched' && page.role !== 'crawled';
  const hasPassword = document.css('input[type=password]').length > 0;
  const barrier = barrierOn(document, hasPassword);
  // A short listing may have a login box at its side.
  if (barrier && (barrier.isAnnounced || startersOn(document).length === 0))
    return { obstacle: barrier.kind, login: isFetched ? loginFormOn(document) : undefined, starters: [] };
  const recipe = RecipeText.tryReading(text);
  const [button, ...others] = isFetched ? document.css(BUTTONS).filter(loadsMore) : [];
  const selector = button && others.length === 0 ? buttonSelector(button) : undefined;
  return {
    obstacle: isScriptShell(document) && startersOn(document).length === 0 ? 'scripts' : undefined,
    more: selector === undefined ? undefined : { label: button.text, selector },
    starters: recipe?.isBlank && !isDetail(page) ? startersOn(document).map((one) => startedWith(recipe, one)) : [],
  };
}

function startersOn(document: Document): Starter[] {
  const starters = knownStarters.get(document) ?? [mainList(document) ?? [], mainContent(document) ?? []].flat();
  knownStarters.set(document, starters);
  return starters;
}

function startedWith(recipe: RecipeText, { label, message, each, fields }: Starter): Advice['starters'][0] {
  const base =
    each !== undefined ? recipe.set(['each'], each) : 'each' in recipe.data ? recipe.remove(['each']) : recipe;
  const { text } = Object.entries(fields).reduce((edited, [name, field]) => edited.set(['fields', name], field), base);
  return { label, edit: { text, message } };
}

function mainList(document: Document): Starter | undefined {
  try {
    const { definition, records } = learn(document);
    const rows = counted(records.length, 'row');
    const columns = counted(Object.keys(definition.fields).length, 'column');
    const message = `Took ${rows} with ${columns}. Click a heading to rename or remove one.`;
    return { ...definition, label: `Take the main list (${rows})`, message };
  } catch (error) {
    if (error instanceof LearnError) return undefined;
    throw error;
  }
}

function mainContent(document: Document): Starter | undefined {
  if (contentReaders(document).text().length < LEAST_ARTICLE) return undefined;
  const message = 'Each page gives its title, author, date and text, on any site.';
  return { fields: ARTICLE, label: 'Take the main text', message };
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
