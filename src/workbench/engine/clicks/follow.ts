import { isDeepStrictEqual } from 'node:util';
import { siteOf } from '../../../net/urls.ts';
import type { FollowDefinition } from '../../../recipe/native/follow.ts';
import { TOP_LEVEL } from '../../../run/page-kinds.ts';
import type { Edit } from '../../protocol.ts';
import type { RecipeText } from '../recipe-text.ts';
import { listPage, mayStart, notReached, startFor, startOf, withStart } from '../start.ts';
import type { Workspace } from '../workspace.ts';
import type { Setting } from './scene.ts';

const AS_COLUMN = { label: 'Make it a column instead', intent: 'single' } as const;

/** Sets up paging by this item of `follow`, from the first page of each loaded list. */
export function follow(setting: Setting, item: FollowDefinition, startsHere: boolean, workspace: Workspace): Edit {
  const { page, document, recipe } = setting;
  const param = typeof item === 'object' && 'param' in item ? item.param : undefined;
  const way = param === undefined ? 'follows this link' : `sets the parameter “${param}”`;
  if (setting.isDetail) {
    const message = `Process ${way} through the further pages of each row.`;
    return { text: withFollow(recipe, ['follow'], recipe.data.follow, item).text, message, offers: [AS_COLUMN] };
  }
  const top = recipe.at(TOP_LEVEL);
  const old = startOf(top);
  if (page.url === undefined) {
    const advice =
      old.length > 0 ? `Process ${way} from page to page.` : 'To follow it, load this page from its address.';
    return {
      text: withFollow(top, ['crawl', 'follow'], top.crawl.follow, item).text,
      message: `Paging is set up. ${advice}`,
      offers: [AS_COLUMN],
    };
  }
  const site = siteOf(page.url);
  // The start and the links of a site that the user has left are of no use here.
  const hasMoved = old.length > 0 && !old.some((url) => siteOf(url) === site);
  const base = hasMoved && 'follow' in top.crawl ? top.remove(['crawl', 'follow']) : top;
  const edited = withFollow(base, ['crawl', 'follow'], base.crawl.follow, item);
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
  const isGuess = param !== undefined && !new URL(page.url).searchParams.has(param);
  const doubt = isGuess ? ' If the site has another name for it, change “param” in the recipe.' : '';
  const fromHere = added.length > 0 && !added.includes(page.url);
  return {
    text: (added.length > 0 ? withStart(edited, start) : edited).text,
    message: `Paging is set up. Process ${way} from page to page${from}.${doubt}`,
    offers: [...(fromHere ? [{ label: 'Start on this page', intent: 'next-from-here' } as const] : []), AS_COLUMN],
  };
}

function withFollow(recipe: RecipeText, path: string[], old: unknown, item: FollowDefinition): RecipeText {
  if ([old].flat().some((one) => isDeepStrictEqual(one, item))) return recipe;
  if (Array.isArray(old)) return recipe.set([...path, old.length], item);
  return recipe.set(path, old ? [old, item] : item);
}
