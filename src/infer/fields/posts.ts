// A post is a text that someone has signed or dated, such as a comment or a message in a thread.
import { addToGroup } from '../../base/groups.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';
import { isAuthor, looksLikeDate, PRESENCE } from './names.ts';
import { closeAround, commonestWrapper, linkOf, type Model, namesOf } from './parts.ts';

export const ABOUT_AUTHOR = /user|author|profile|member|poster|byline|signature/i;
/** Those who liked, edited or are quoted in a post are named as its author is. */
const OTHER_USERS = /(?<![a-z])(?:[Ll]ike|[Rr]eaction|[Tt]hank|[Qq]uote|edited)|[a-z](?:Like|Reaction)/;
const POST_NUMBER = /^(?:\p{L}+ )?#\d+/u;

export function isPost(outline: Outline, model: Model): boolean {
  const isByline = (id: number) =>
    outline.tree.kind(id) === Kind.Element &&
    id !== model.body &&
    (isAuthor(outline, id) || isAboutAuthor(outline, id, model) || looksLikeDate(outline.text(id)));
  return model.body !== NONE && model.parts.some(isByline);
}

export function isAboutAuthor(outline: Outline, part: number, model: Model): boolean {
  return isInBox(outline, part, model, ABOUT_AUTHOR);
}

/** Whether a part, or an element around it that lies beside the body, has such a name. */
function isInBox(outline: Outline, part: number, { record, body }: Model, name: RegExp): boolean {
  return [part, ...outline.ancestors(part, record)].some(
    (id) => !outline.contains(id, body) && name.test(namesOf(outline, [id])),
  );
}

/** The name of a post's author, in the markup that most posts have for it. */
export function authorIn(outline: Outline, posts: readonly Model[]): number | undefined {
  const records = posts.map(({ record }) => record).sort((a, b) => a - b);
  const byPath = new Map<number, { post: Model; name: number }[]>();
  for (const post of posts) {
    for (const part of post.parts.filter((id) => isAuthorOf(outline, id, post))) {
      // The name of a moderator is often in a <span> within the link, and that of a guest is no link.
      const link = closeAround(outline, part, post.record).find((id) => outline.name(id) === 'a');
      const name = commonestWrapper(outline, link ?? part, records);
      addToGroup(byPath, outline.paths[name], { post, name });
    }
  }
  // "View profile" is a link to the author too.
  const [best] = [...byPath.values()]
    .map((found) => ({
      name: found[0].name,
      count: new Set(found.map(({ post }) => post)).size,
      varies: new Set(found.map(({ name }) => outline.text(name))).size > 1,
    }))
    .filter(({ count }) => count > posts.length / 2)
    .sort((one, other) => Number(other.varies) - Number(one.varies) || other.count - one.count);
  return best?.name;
}

/** The letters that stand in for a user's picture. */
export function isInitials(outline: Outline, part: number): boolean {
  const around = [part, ...outline.ancestors(part).slice(0, 2)];
  return /^[\p{L}\d]{1,2}$/u.test(outline.text(part)) && /avatar/i.test(namesOf(outline, around));
}

function isAuthorOf(outline: Outline, part: number, post: Model): boolean {
  if (part !== outline.elementOf(part) || isInitials(outline, part) || !isAuthor(outline, part)) return false;
  const text = outline.text(part);
  return !PRESENCE.test(text) && !looksLikeDate(text) && !isInBox(outline, part, post, OTHER_USERS);
}

/** The address of a post's own place, to which its number or its date links. Or NONE. */
export function permalinkIn(outline: Outline, { record, parts, body }: Model): number {
  const links = (test: (text: string) => boolean) =>
    parts
      .filter((id) => id === outline.elementOf(id) && id !== body && test(outline.text(id)))
      .map((id) => linkOf(outline, id, record));
  const found = [...links((text) => POST_NUMBER.test(text)), ...links(looksLikeDate)];
  return found.find((id) => id !== NONE && /\d/.test(outline.text(id))) ?? NONE;
}
