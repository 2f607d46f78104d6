import type { LinkifyIt } from 'linkify-it';
import { linkifyIt } from '#packages';
import { lazy } from '../../base/lazy.ts';
import { Kind, Namespace, ROOT } from '../../tree/layout.ts';
import { attributeMarkup } from '../../tree/serialize.ts';
import { flagsOf, tagTable } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { walkContent } from '../../tree/walk.ts';
import { UNSPACED } from '../segments/words.ts';
import type { Draft } from './draft.ts';
import { Rank } from './splices.ts';

let finder: LinkifyIt | undefined;

const NO_LINKS = tagTable([
  1,
  `a button code datalist head iframe kbd listing noembed noframes option plaintext pre samp script select style
  template textarea title tt var xmp`,
]);
const MAY_HAVE_URL = /:\/\/|www\.|mailto:/i;
/** After one of these, "www." is in the middle of a mail address, a host or a path. */
const WITHIN_ADDRESS = /[@./-]/;
const LONGEST_URL = 4096;
const LONGEST_HOST = 253;

/** What stands beside a URL with no space between: a letter of Chinese, Thai, Korean or the like, or an emoji. */
const CLOSE = String.raw`(?:(?=[\p{L}\p{M}])${UNSPACED.source}|[\p{sc=Hangul}\p{Extended_Pictographic}\ufe0f\p{Emoji_Modifier}])`;
const URL_START = `(?:(?:https?|ftp)://|www\\.|mailto:)`;
/** Spares European text the slow pattern below. */
const MAY_HAVE_SEAM = /[\u0e00-\u1dff\u2190-\uffff]/;
const SEAM = lazy(
  () =>
    new RegExp(
      [
        `${CLOSE}(?=${URL_START})`,
        // A path may have such letters, but not where nothing sets the URL apart.
        `(?<=[!-~])${CLOSE}(?<=${CLOSE}${URL_START}[!-~]{1,${LONGEST_URL}}.)`,
        // No host ends in two scripts.
        String.raw`(?<=[a-z])${CLOSE}(?<=${URL_START}[\w.@-]{1,${LONGEST_HOST}}\.[a-z]{2,24}.)(?!\p{L}{0,24}\.[a-z])`,
      ].join('|'),
      'giu',
    ),
);

/** Puts a link around each URL in the text. `attributes` is markup. */
export function linkify(draft: Draft, attributes: string): void {
  const { tree } = draft;
  walkContent(tree, ROOT, {
    enter(id) {
      if (draft.isGone[id]) return false;
      if (tree.kind(id) === Kind.Text && MAY_HAVE_URL.test(textValue(tree, id))) linkText(draft, id, attributes);
      return (
        tree.kind(id) === Kind.Element && tree.namespace(id) === Namespace.Html && !flagsOf(NO_LINKS, tree.tag(id))
      );
    },
    leave() {},
  });
}

/** The library's own search for bare hosts knows few endings, and would miss `www.example.dev`. */
function createFinder(): LinkifyIt {
  return new (linkifyIt().LinkifyIt)({ fuzzyLink: false, fuzzyEmail: false }).add('//', null).add('www.', {
    validate(text, at, self) {
      if (WITHIN_ADDRESS.test(text.charAt(at - 'www.'.length - 1))) return 0;
      return Math.max(0, self.testSchemaAt(`//${text.slice(at, at + LONGEST_URL)}`, 'http:', 0) - '//'.length);
    },
    normalize(match) {
      match.url = `http://${match.url}`;
    },
  });
}

/** The library finds URLs between spaces and punctuation. Offsets stay as they are. */
function withUrlsApart(text: string): string {
  return MAY_HAVE_SEAM.test(text) ? text.replace(SEAM(), (character) => ' '.repeat(character.length)) : text;
}

function linkText(draft: Draft, text: number, attributes: string): void {
  finder ??= createFinder();
  for (const range of draft.rescan.rangesOf(text)) {
    const viewOffset = draft.viewOffsets(range);
    for (const { url, index, lastIndex } of finder.match(withUrlsApart(range.value)) ?? []) {
      const start = viewOffset(index);
      const stop = viewOffset(lastIndex);
      draft.splices.inText(start, start, `<a ${attributeMarkup('href', url)}${attributes}>`, Rank.LinkStart);
      draft.splices.inText(stop, stop, '</a>', Rank.LinkEnd);
    }
  }
}
