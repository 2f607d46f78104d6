// What a click on the page does to the recipe. The selectors all come from infer/selectors.
import { UsageError } from '../../base/errors.ts';
import type { Node } from '../../dom/node.ts';
import { selectorFromRoot } from '../../infer/selectors/from-root.ts';
import { nextLinkSelector, recordAround, selectorFor } from '../../infer/selectors/index.ts';
import { suggestField } from '../../upkeep/suggest-field.ts';
import { type Click, counted, type Edit } from '../protocol.ts';
import { fieldDefinition, withoutField, withSelector } from './change-field.ts';
import { isData, type RecipeText } from './recipe-text.ts';
import { exclude, include } from './refine.ts';
import { nextLinksOf, recordOf, type Scene, sceneOf } from './scene.ts';
import { shownElement, type Workspace } from './workspace.ts';

type Offers = NonNullable<Edit['offers']>;

const AS_NEXT_LINK = { label: 'It is the “next” link', intent: 'next' } as const;

export async function click(request: Click, workspace: Workspace): Promise<Edit> {
  const scene = await sceneOf(request, workspace);
  const { node, recipe } = scene;
  const { intent } = request;
  const selected = Object.keys(recipe.fields).find((name) => name === request.field);
  const link = node.closest('a[href]') ?? onlyLinkIn(node);

  if (intent === 'next' || (intent === undefined && link && isNextLink(link))) return followLink(scene, link);
  if (intent === 'link' && link) return addField(scene, link.xpath('@href')[0]);
  if (intent === 'list') return startList(scene);
  if (intent === 'single') return addField(scene, node, true);
  if (intent !== undefined) {
    if (selected === undefined) throw new UsageError('first select a column, by its heading in the results');
    return intent === 'include' ? include(scene, selected) : exclude(scene, selected, intent);
  }

  const readers = Object.keys(recipe.fields).filter((name) =>
    scene.matchesOf(name).some((match) => shows(node, match)),
  );
  if (selected !== undefined && readers.includes(selected)) return exclude(scene, selected);
  const linkOffer: Offers = link ? [{ label: 'Add its link too', intent: 'link', adds: true }] : [];
  if (readers.length > 0) {
    const message = `This is “${readers[0]}”. Click it again to leave it out, or Shift+click another to include it.`;
    return { text: recipe.text, field: readers[0], message, offers: linkOffer };
  }

  const edit = addNew(scene, selected);
  const isValueOfRow = scene.each === undefined || recordOf(node, scene.records);
  const mayPage = link && (recipe.isBlank || scene.each === undefined || !isValueOfRow) && link.text.length < 16;
  const offers = [
    ...(edit.text === recipe.text ? [] : linkOffer),
    ...(edit.offers ?? []),
    ...(mayPage ? [AS_NEXT_LINK] : []),
  ];
  return { ...edit, offers };
}

/** Whether the clicked element is a match, or is inside one and has all of its text. */
function shows(node: Node, match: Node): boolean {
  if (match.type === 'attribute') return match === suggestField(node).node;
  return shownElement(match) === node || (recordOf(node, [match]) !== undefined && match.text === node.text);
}

function onlyLinkIn(node: Node): Node | null {
  const links = node.css('a[href]');
  return links.length === 1 && links[0].text === node.text ? links[0] : null;
}

const isNextLink = (link: Node) => nextLinksOf(link.document).includes(link);

function followLink({ recipe, node }: Scene, link: Node | null): Edit {
  const found = link && nextLinkSelector(isNextLink(link) ? link.document : link);
  if (!found) throw new UsageError('this is no link that could be found again on the next page');
  const crawl = isData(recipe.data.crawl) ? recipe.data.crawl : {};
  const { url } = node.document;
  let edited = url !== null && crawl.start === undefined ? recipe.set(['crawl', 'start'], url) : recipe;
  const { follow } = crawl;
  if (Array.isArray(follow)) {
    if (!follow.includes(found.selector)) edited = edited.set(['crawl', 'follow', follow.length], found.selector);
  } else if (follow !== found.selector) {
    edited = edited.set(['crawl', 'follow'], follow ? [follow, found.selector] : found.selector);
  }
  const message =
    url === null && crawl.start === undefined
      ? 'Paging is set up. To follow it, load this page from its address.'
      : 'Paging is set up. Process follows this link from page to page.';
  return { text: edited.text, message, offers: [{ label: 'Make it a column instead', intent: 'single' }] };
}

/** For an element that no field reads yet. */
function addNew(scene: Scene, selected: string | undefined): Edit {
  const { node, recipe, each, records } = scene;
  if (suggestField(node).node === node && node.text === '')
    throw new UsageError('there is no value there; click a text or a picture');
  const toSelected: Offers =
    selected === undefined ? [] : [{ label: `Include it in “${selected}”`, intent: 'include' }];
  if (each !== undefined && (recordOf(node, records) || followsRecords(scene))) {
    return { ...addField(scene, node), offers: toSelected };
  }
  const list = recordAround(node, scene);
  if (!list) return addField(scene, node, true);
  if (recipe.isBlank) return { ...startList(scene), offers: [{ label: 'Only this one', intent: 'single' }] };
  const asList: Offers[number] = { label: `A row for each of the ${list.matches.length} like it`, intent: 'list' };
  if (each === undefined) return { ...addField(scene, node, true), offers: [asList, ...toSelected] };
  const offers: Offers = [
    ...toSelected,
    { label: `Start again with its ${list.matches.length}`, intent: 'list' },
    { label: 'Add it to every row', intent: 'single' },
  ];
  return { text: recipe.text, field: selected, message: 'This is in another list than your rows.', offers };
}

/** Whether the element comes after a record as its like come after the others, as a <dd> does. */
function followsRecords({ node, each, records }: Scene): boolean {
  return (selectorFor(node, { each })?.matches.length ?? 0) > Math.max(1, records.length / 2);
}

function addField(scene: Scene, clicked: Node, mayBeOutside = false): Edit {
  const { recipe, each, records, pages } = scene;
  const { name, as, node } = suggestField(clicked, Object.keys(recipe.fields));
  const isOutside = each !== undefined && !recordOf(node, records) && (mayBeOutside || !followsRecords(scene));
  const found = isOutside
    ? { selector: selectorFromRoot(node), matches: [] }
    : selectorFor(node, { each, name, pages });
  if (!found) throw new UsageError('no selector sets this element apart; try the one around it');
  const { text } = recipe.set(['fields', name], fieldDefinition(found.selector, { as }));
  const extent = isOutside
    ? ', the same in every row'
    : `, found in ${found.matches.length} of ${counted(records.length, 'row')}`;
  return { text, field: name, message: `Added “${name}”${each === undefined ? '' : extent}.` };
}

function startList(scene: Scene): Edit {
  const list = recordAround(scene.node, scene);
  if (!list) throw new UsageError('nothing like this repeats on the page');
  const { selector: each, matches: records } = list;
  const recipe = movedInto(scene, each, records).set(['each'], each);
  const edit = addField({ ...scene, recipe, each, records }, scene.node);
  return {
    ...edit,
    message: `Found ${counted(records.length, 'row')}, and added “${edit.field}”.`,
  };
}

/** The page's fields as they must be written within records. Those of another list go. */
function movedInto(scene: Scene, each: string, records: Node[]): RecipeText {
  let { recipe } = scene;
  for (const name of Object.keys(recipe.fields)) {
    const [match] = scene.matchesOf(name);
    if (scene.each !== undefined) recipe = withoutField(recipe, name);
    else if (match) {
      const within = recordOf(match, records) && selectorFor(match, { each, name });
      recipe = withSelector(recipe, name, within?.selector ?? selectorFromRoot(match));
    }
  }
  return recipe;
}
