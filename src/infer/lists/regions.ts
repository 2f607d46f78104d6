// How remote a place is from a page's subject: in a menu, hidden, among recommendations, or in the open.
import { cssQuery } from '../../query/index.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { isHidden } from '../../tree/display.ts';
import { ROOT } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';

/** From the least to the most remote from a page's subject. */
export enum Region {
  Open,
  Aside,
  Hidden,
  Menu,
}

const MENU =
  'nav, footer, #footer, aside, select, head, dialog, [role=navigation], [role=menu], [role=contentinfo], [role=dialog]';
const MENU_NAME =
  /(?:^|[-_ ])(?:(?:mega|sub|main)?menu|nav|navbar|navigation|footer|dropdown|modal|cookies?|consent|facets?|breadcrumbs?)(?:$|[-_ ])/i;
const ASIDE_NAME =
  /carousel|slider|swiper|slick|splide|glide|owl-|flickity|related|recommend|recently|upsell|cross-?sell|sidebar|widget_|widget-area|trending|popular|bestseller|sponsored|suggest|similar|faq|accordion|playlist|references|footnotes/i;
/** Where classes say nothing, the heading above recommendations does. */
const ASIDE_HEADING =
  /\b(?:(?:may|might|['’]ll) also|also (?:like|bought|viewed)|recently viewed|recommended for you|(?:related|similar|recommended|sponsored) (?:products|items|posts|articles|searches)|zuletzt angesehen|könnten? (?:\p{L}+ ){1,2}(?:gefallen|interessieren)|kauften auch|aimerez aussi|récemment consultés|te puede interesar|vistos recientemente|potrebbe (?:anche )?(?:piacer|interessar)ti)\b|вы (?:недавно )?смотрели|похожие товары/iu;
const UNFILLED = ':is([hidden], [class$=hide i], [class$=hidden i]):not([class*=visually i], [class*=overflow i])';
/** React sends the parts of a page that took longer at its end, hidden until a script moves them into place. */
const STREAMED_ID = /^\w*S:[\da-f]+$/;
/** An element with this share of the page's text is the page's frame, whatever its classes say. */
const FRAME_SHARE = 0.5;
/** In letters: a heading, and links such as "See all" beside it. */
const [LONGEST_HEADING, LONGEST_CONTROLS] = [60, 30];
const [ID, ROLE_DESCRIPTION] = ['id', 'aria-roledescription'].map((name) => new AttributeKey(name));

export class Regions {
  private readonly outline: Outline;
  private readonly known = new Map<number, Region>();
  private readonly recommendations: Set<number>;
  /** What holds the page's main part, under a name such as `content-sidebar-wrap`. */
  private readonly frames: Set<number>;

  constructor(outline: Outline) {
    this.outline = outline;
    const mains = cssQuery('main, [role=main]').select(outline.tree, ROOT);
    this.frames = new Set(mains.flatMap((id) => outline.ancestors(id)));
    this.recommendations = new Set(
      cssQuery('h2, h3, h4')
        .select(outline.tree, ROOT)
        .filter((id) => outline.length(id) <= LONGEST_HEADING && ASIDE_HEADING.test(outline.text(id)))
        .flatMap((id) => boxBelow(outline, id) ?? []),
    );
  }

  of(element: number): Region {
    const unknown: number[] = [];
    let id = element;
    for (; id > 0 && !this.known.has(id); id = this.outline.tree.parent(id)) unknown.push(id);
    let region = this.known.get(id) ?? Region.Open;
    for (const one of unknown.reverse()) {
      region = Math.max(
        region,
        ownRegion(this.outline, one, this.frames.has(one)),
        this.recommendations.has(one) ? Region.Aside : Region.Open,
      );
      this.known.set(one, region);
    }
    return region;
  }
}

/** The element that a heading is about: the one that it starts, or else the next. None for the title of a record. */
function boxBelow(outline: Outline, heading: number): number | undefined {
  const ancestors = outline.ancestors(heading);
  const head = ancestors.findLast((id) => outline.length(id) <= outline.length(heading) + LONGEST_CONTROLS) ?? heading;
  const parent = outline.tree.parent(head);
  if (cssQuery('a *, :has(a)').matches(outline.tree, heading)) return undefined;
  const later = outline.children(parent).filter((id) => id > head && outline.length(id) > 0);
  const isOwnBox =
    outline.offsets[head] === outline.offsets[parent] && outline.length(parent) <= FRAME_SHARE * outline.letters.length;
  // A box that a script is yet to fill has only its heading. What follows is then the page's own.
  if (
    cssQuery(UNFILLED).matches(outline.tree, head) ||
    (later.length > 0 && head !== heading && outline.name(later[0]) === 'article' && !isOwnBox)
  )
    return undefined;
  return isOwnBox ? parent : later[0];
}

function ownRegion(outline: Outline, element: number, isFrame: boolean): Region {
  const { tree } = outline;
  if (/^(?:html|body|main)$/.test(outline.name(element))) return Region.Open;
  if (cssQuery(MENU).matches(tree, element)) return Region.Menu;
  if (isFrame || outline.length(element) > FRAME_SHARE * outline.letters.length) return Region.Open;
  if (outline.name(element) === 'header') return Region.Menu;
  if (isHidden(tree, element))
    return STREAMED_ID.test(getAttribute(tree, element, ID) ?? '') ? Region.Open : Region.Hidden;
  const classes = outline
    .classes(element)
    .filter((name) => !/^(?:has|with|no|category|tag|product_cat|product_tag)[-_A-Z]|[:[]/.test(name));
  const names = [...classes, getAttribute(tree, element, ID), getAttribute(tree, element, ROLE_DESCRIPTION)]
    .join(' ')
    .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, '-');
  return MENU_NAME.test(names) ? Region.Hidden : ASIDE_NAME.test(names) ? Region.Aside : Region.Open;
}
