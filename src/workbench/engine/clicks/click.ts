// What a click on the page does to the recipe. The selectors all come from infer/.
import { UsageError } from '../../../base/errors.ts';
import type { Node } from '../../../dom/node.ts';
import { LONGEST_BARE_PRICE } from '../../../infer/price-words.ts';
import { nextLinkSelector, selectorFor } from '../../../infer/selectors/index.ts';
import { urlResolver } from '../../../run/crawl-facts.ts';
import { suggestField } from '../../../upkeep/suggest-field.ts';
import type { Click, Edit } from '../../protocol.ts';
import { BUTTONS, buttonSelector, loadsMore } from '../advice.ts';
import { nextLinksOf } from '../paging.ts';
import { RecipeText } from '../recipe-text.ts';
import { shownElement, type Workspace } from '../workspace.ts';
import { addField, followsRecords, listAround, startList } from './add-field.ts';
import { dataClick } from './data-click.ts';
import { follow } from './follow.ts';
import { excludeRecord, excludeValue, include } from './refine.ts';
import { recordOf, type Scene, settingOf } from './scene.ts';

type Offers = NonNullable<Edit['offers']>;

const AS_NEXT_LINK = { label: 'It is the “next” link', intent: 'next' } as const;
const AS_MORE_BUTTON = { label: 'It loads more rows', intent: 'more' } as const;
const WITHOUT_ROW = { label: 'Leave out this row', intent: 'exclude-record' } as const;
const FILE_LINK = /\.(?:pdf|zip|csv|xlsx?|docx?|pptx?|epub|mp[34]|jpe?g|png|webp|gz)(?:[?#]|$)/i;
const LONGEST_NEXT_TEXT = 16;
const BEFORE_AMOUNT = /^\p{Sc}$|^\D{0,12}price:?$/iu;

export async function click(request: Click, workspace: Workspace): Promise<Edit> {
  const setting = await settingOf(request, workspace);
  const { document, recipe } = setting;
  const edit =
    document.pageType === 'html'
      ? htmlClick({ ...setting, node: wholeValue(document.nodeAt(request.node)) }, request, workspace)
      : dataClick(setting, request, workspace);
  // On a row's page, the setting has a `visit` that is worth keeping only with a field.
  return edit.text === recipe.text ? { ...edit, text: request.text } : edit;
}

function htmlClick(scene: Scene, { intent, field }: Click, workspace: Workspace): Edit {
  const { node, recipe, records } = scene;
  const selected = Object.keys(recipe.fields).find((name) => name === field);
  const link = linkAt(node, records);
  const button = recordOf(node, records) || scene.page.kind !== 'fetched' ? null : node.closest(BUTTONS);
  const isNext = link !== null && nextLinksOf(scene.document).includes(link);

  if (intent === 'next' || intent === 'next-from-here' || (intent === undefined && isNext)) {
    const found = link && nextLinkSelector(isNext ? scene.document : link);
    if (!found)
      throw new UsageError('this link could not be found again on the next page; click the one that says "next"');
    return follow(scene, found.selector, intent === 'next-from-here', workspace);
  }
  if (button && (intent === 'more' || (intent === undefined && loadsMore(button)))) return moreButton(scene, button);
  if (intent === 'link' && link) return addField(scene, hrefOf(link));
  if (intent === 'detail' && link) return openDetail(scene, link);
  if (intent === 'file') return addField(scene, node.name === 'img' || !link ? node : hrefOf(link), { as: 'file' });
  if (intent === 'list') return startList(scene);
  if (intent === 'single' || intent === 'column') return addField(scene, node, { mayBeOutside: intent === 'single' });
  if (intent === 'exclude-record') return excludeRecord(scene, selected);
  if (intent === 'include' || intent === 'exclude-value') {
    if (selected === undefined) throw new UsageError('first select a column, by its heading in the results');
    return intent === 'include' ? include(scene, selected) : excludeValue(scene, selected);
  }

  const readers = Object.keys(recipe.fields).filter((name) =>
    scene.matchesOf(name).some((match) => shows(node, match)),
  );
  if (readers.length > 0) {
    const reader = selected !== undefined && readers.includes(selected) ? selected : readers[0];
    const leavingOut: Offers = [
      ...(recordOf(node, records) ? [WITHOUT_ROW] : []),
      { label: 'Leave out this value', intent: 'exclude-value' },
    ];
    return {
      text: recipe.text,
      field: reader,
      message: `This is in “${reader}” already.`,
      offers: [...linkOffers(scene, link), ...leavingOut],
    };
  }

  const edit = taught(scene) ?? addNew(scene, selected);
  // The first click makes the rows, and only then is a card's link known.
  const rows = scene.each === undefined ? scene.outcome(RecipeText.read(edit.text)).records : records;
  const row = recordOf(node, rows);
  // A pager's links are a list too, whose items have nothing else.
  const mayPage =
    scene.each === undefined ? node.text.length < LONGEST_NEXT_TEXT && (row ?? node).text === node.text : !row;
  const offers = [
    ...(edit.text === recipe.text ? [] : linkOffers(scene, linkAt(node, rows))),
    ...(edit.offers ?? []).filter(({ intent }) => intent !== 'include' || mayInclude(scene, edit, selected)),
    ...(isRare(scene, edit) ? [WITHOUT_ROW] : []),
    ...(link && mayPage ? [AS_NEXT_LINK] : []),
    ...(button ? [AS_MORE_BUTTON] : []),
  ];
  return { ...edit, offers };
}

/** A click on a price's currency sign or label means the price. */
function wholeValue(node: Node): Node {
  if (!BEFORE_AMOUNT.test(node.text)) return node;
  const price = [node.parent, node.parent?.parent].find((one) => one && /\d/.test(one.text));
  return price && price.text.length <= LONGEST_BARE_PRICE ? price : node;
}

/** What few rows have may be the mark of an advert. */
function isRare({ node, records, outcome }: Scene, { text, field }: Edit): boolean {
  if (field === undefined || !recordOf(node, records)) return false;
  return outcome(RecipeText.read(text)).filled(field) < records.length / 2;
}

/** A price is no title, though Shift can still make it one. */
function mayInclude({ recipe }: Scene, edit: Edit, selected = ''): boolean {
  if (edit.text === recipe.text) return true;
  const types = RecipeText.read(edit.text).types();
  return types[edit.field ?? ''] === types[selected];
}

const linkAt = (node: Node, records: Node[]) =>
  node.closest('a[href]') ?? onlyLinkIn(node) ?? stretchedLinkOf(recordOf(node, records));
const hrefOf = (link: Node) => link.xpath('@href')[0];
const readerOf = (scene: Scene, node: Node) =>
  Object.keys(scene.recipe.fields).find((name) => scene.matchesOf(name).includes(node));

function linkOffers(scene: Scene, link: Node | null): Offers {
  const isPicture = scene.node.name === 'img';
  const isFile = FILE_LINK.test(link?.attr('href') ?? '');
  const offers: Offers = [];
  if (link && readerOf(scene, hrefOf(link)) === undefined)
    offers.push({ label: 'Add its link too', intent: 'link', adds: true });
  if (link && !isFile && !scene.isDetail && scene.document.baseUrl)
    offers.push({ label: 'Open its page', intent: 'detail', adds: true });
  if (isPicture || isFile)
    offers.push({ label: isPicture ? 'Download the pictures' : 'Download the files', intent: 'file', adds: true });
  return offers;
}

/** The link becomes a column, if it is none yet, for `visit` to name. */
function openDetail(scene: Scene, link: Node): Edit {
  const [detail] = urlResolver(scene.document)([link.attr('href')]);
  if (detail === undefined) throw new UsageError('this link leads to no page; click another');
  const text = readerOf(scene, hrefOf(link)) === undefined ? addField(scene, hrefOf(link)).text : scene.recipe.text;
  return { text, detail, message: '' };
}

function moreButton({ recipe }: Scene, button: Node): Edit {
  const more = buttonSelector(button);
  if (more === undefined) throw new UsageError('no selector sets this button apart');
  return { text: recipe.text, more, message: '' };
}

/** Whether the clicked element is a match, or is inside one and has all of its text. */
function shows(node: Node, match: Node): boolean {
  if (match.type === 'attribute')
    return match === suggestField(node).node || (node.name === 'img' && match.parent === node);
  return shownElement(match) === node || (recordOf(node, [match]) !== undefined && match.text === node.text);
}

function onlyLinkIn(node: Node): Node | null {
  const links = node.css('a[href]');
  return links.length === 1 && links[0].text === node.text ? links[0] : null;
}

/** A card's link is often an empty one that its styles stretch over it. */
function stretchedLinkOf(record: Node | undefined): Node | null {
  const links = record?.css('a[href]:not([href^="#"])') ?? [];
  const agree = (some: Node[]) => new Set(some.map((link) => link.attr('href'))).size === 1;
  // Among other links, one around a picture may be an author's.
  const empty = links.filter((link) => link.text === '' && (agree(links) || link.css('img').length === 0));
  return agree(empty) ? empty[0] : null;
}

/** A value that is like those of a column, and stands where that has none, is one that the column has missed. */
function taught(scene: Scene): Edit | undefined {
  const { node, recipe, records, each } = scene;
  if (each === undefined) return undefined;
  const own = suggestField(node);
  const isInRow = recordOf(node, records) !== undefined;
  const isAlike = (one: Node) => shownElement(one).attr('class') === node.attr('class');
  const peers = (isInRow && selectorFor(own.node, { each })?.matches.filter(isAlike)) || [];
  const field = Object.keys(recipe.fields).find((name) => {
    const matches = scene.matchesOf(name).filter((match) => recordOf(match, records));
    const rows = new Set(peers.flatMap((peer) => (matches.includes(peer) ? [] : recordOf(peer, records))));
    if (matches.length === 0 || matches.some((match) => rows.has(recordOf(match, records)))) return false;
    const other = suggestField(matches[0]);
    const isNamedAlike = own.name === other.name && own.name !== 'text' && own.as === other.as;
    const sharesClass = Boolean(node.attr('class')) && own.node.type === matches[0].type && isAlike(matches[0]);
    return (isNamedAlike || (isInRow && sharesClass)) && (isInRow || outlineAround(node) === outlineAround(matches[0]));
  });
  try {
    return field === undefined
      ? undefined
      : { ...include(scene, field), offers: [{ label: 'Make it a new column', intent: 'column' }] };
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** The names of the elements that have just this text, and of the children of the one around them. */
function outlineAround(node: Node): string {
  let outer = shownElement(node);
  while (outer.parent?.type === 'element' && outer.parent.text === outer.text) outer = outer.parent;
  return `${outer.name} ${new Set(outer.parent?.children.map(({ name }) => name)).size > 1}`;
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
  const list = listAround(scene);
  const single = () => addField(scene, node, { mayBeOutside: true });
  if (!list && (each === undefined || records.length > 0)) return single();
  if (!list)
    throw new UsageError('the recipe finds no rows on this page; click a value in a list, or start a new recipe');
  // The page of a row is mostly about one thing, and its tables and lists are that thing's parts.
  if (recipe.isBlank && !scene.isDetail)
    return { ...startList(scene), offers: [{ label: 'Only this one', intent: 'single' }] };
  const asList: Offers[number] = { label: `A row for each of the ${list.matches.length} like it`, intent: 'list' };
  if (each === undefined) return { ...single(), offers: [asList, ...toSelected] };
  const again: Offers[number] = { label: `Start again with its ${list.matches.length}`, intent: 'list' };
  if (records.length === 0)
    return { text: recipe.text, message: 'The recipe finds no rows on this page.', offers: [again] };
  const offers: Offers = [...toSelected, again, { label: 'Add it to every row', intent: 'single' }];
  return { text: recipe.text, field: selected, message: 'This is in another list than your rows.', offers };
}
