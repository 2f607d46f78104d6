import { KNOWN_TAGS, Tag, tagTable } from '../../tree/tags.ts';

/** The groups of tags that the "in body" mode treats alike. */
export enum BodyRule {
  Ordinary,
  Block,
  Formatting,
  ListItem,
  Heading,
  Void,
  Head,
  Ignored,
  /** Has a rule of its own. */
  Other,
}

const RULES = tagTable(
  [
    BodyRule.Block,
    `address article aside blockquote center details dialog dir div dl fieldset figcaption figure footer header hgroup
    main menu nav ol p search section summary ul`,
  ],
  [BodyRule.Formatting, 'a b big code em font i nobr s small strike strong tt u'],
  [BodyRule.ListItem, 'dd dt li'],
  [BodyRule.Heading, 'h1 h2 h3 h4 h5 h6'],
  [BodyRule.Void, 'area br embed img keygen wbr'],
  [BodyRule.Head, 'base basefont bgsound link meta noframes script style template title'],
  [BodyRule.Ignored, 'caption col colgroup frame head tbody td tfoot th thead tr'],
  [
    BodyRule.Other,
    `applet body button form frameset hr html iframe image input listing marquee math noembed object optgroup option
    param plaintext pre rb rp rt rtc select selectedcontent source svg table textarea track xmp`,
  ],
);

export const bodyRuleOf = (tag: number): BodyRule => (tag < KNOWN_TAGS ? RULES[tag] : BodyRule.Ordinary);

export const isFormattingTag = (tag: number): boolean => bodyRuleOf(tag) === BodyRule.Formatting;

export const HEADINGS = [Tag.h1, Tag.h2, Tag.h3, Tag.h4, Tag.h5, Tag.h6];

export const isHeading = (tag: number): boolean => bodyRuleOf(tag) === BodyRule.Heading;
