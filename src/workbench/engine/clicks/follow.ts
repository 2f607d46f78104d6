import { siteOf } from '../../../net/urls.ts';
import { TOP_LEVEL } from '../../../run/page-kinds.ts';
import type { Edit } from '../../protocol.ts';
import type { RecipeText } from '../recipe-text.ts';
import { listPage, mayStart, notReached, startFor, startOf, withStart } from '../start.ts';
import type { Workspace } from '../workspace.ts';
import type { Setting } from './scene.ts';

const AS_COLUMN = { label: 'Make it a column instead', intent: 'single' } as const;

/** Sets up paging by this selector, from the first page of each loaded list. */
export function follow(setting: Setting, selector: string, startsHere: boolean, workspace: Workspace): Edit {
  const { page, document, recipe } = setting;
  if (setting.isDetail) {
    const message = 'Process follows this link through the further pages of each row.';
    return { text: withFollow(recipe, ['follow'], recipe.data.follow, selector).text, message, offers: [AS_COLUMN] };
  }
  const top = recipe.at(TOP_LEVEL);
  const old = startOf(top);
  if (page.url === undefined) {
    const advice =
      old.length > 0
        ? 'Process follows this link from page to page.'
        : 'To follow it, load this page from its address.';
    return {
      text: withFollow(top, ['crawl', 'follow'], top.crawl.follow, selector).text,
      message: `Paging is set up. ${advice}`,
      offers: [AS_COLUMN],
    };
  }
  const site = siteOf(page.url);
  // The start and the links of a site that the user has left are of no use here.
  const hasMoved = old.length > 0 && !old.some((url) => siteOf(url) === site);
  const base = hasMoved && 'follow' in top.crawl ? top.remove(['crawl', 'follow']) : top;
  const edited = withFollow(base, ['crawl', 'follow'], base.crawl.follow, selector);
  const here = listPage(page, document, edited);
  const others = workspace.pages
    .filter((one) => one !== page && mayStart(one) && siteOf(one.url as string) === site)
    .map((one) => listPage(one, workspace.document(one.id), edited))
    .filter(({ links }) => links.length > 0);
  const kept = hasMoved ? [] : [top.crawl.start ?? []].flat();
  const missed = notReached([here, ...others], hasMoved ? [] : old);
  const added = startsHere ? [page.url] : startFor(missed);
  const start = [...kept, ...added];
  const from =
    added.length === 0 || String(start) === page.url
      ? ''
      : `, starting at ${start.filter((url) => typeof url === 'string').join(' and ')}`;
  const fromHere = added.length > 0 && !added.includes(page.url);
  return {
    text: (added.length > 0 ? withStart(edited, start) : edited).text,
    message: `Paging is set up. Process follows this link from page to page${from}.`,
    offers: [...(fromHere ? [{ label: 'Start on this page', intent: 'next-from-here' } as const] : []), AS_COLUMN],
  };
}

function withFollow(recipe: RecipeText, path: string[], old: unknown, selector: string): RecipeText {
  if ([old].flat().includes(selector)) return recipe;
  if (Array.isArray(old)) return recipe.set([...path, old.length], selector);
  return recipe.set(path, old ? [old, selector] : selector);
}
