// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody
import { flagsOf, Tag, tagTable } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import { END_TAG_IMPLIED } from '../builder/categories.ts';
import { isBlank } from '../builder/whitespace.ts';
import { bodyEndTag } from './body-end-tags.ts';
import { bodyStartTag } from './body-start-tags.ts';
import { defineMode, type InsertionMode } from './mode.ts';
import { endInTemplate } from './template.ts';

export const inBody = defineMode({ text: bodyText, startTag: bodyStartTag, endTag: bodyEndTag, end: endInBody });

export function bodyText(builder: TreeBuilder, start: number, stop: number): void {
  const { tree } = builder;
  if (builder.framesetOk && !isBlank(tree.source, start, stop)) builder.framesetOk = false;
  tree.reopenFormatting();
  tree.insertText(start, stop);
}

export function endInBody(builder: TreeBuilder): InsertionMode | null {
  if (builder.templateModes.length > 0) return endInTemplate(builder);
  if (hasUnclosedElement(builder)) builder.tree.error('eof-in-element');
  return null;
}

const MAY_STAY_OPEN = tagTable([1, 'body html tbody td tfoot th thead tr']);
/** Enough for any page that is close to valid, and it keeps thousands of </body> tags from being quadratic. */
const DEEPEST_CHECK = 64;

/** Whether an element is open that needs an end tag. */
export function hasUnclosedElement({ open }: TreeBuilder): boolean {
  if (open.depth > DEEPEST_CHECK) return true;
  for (let element = open.current; element.tag !== Tag.html; element = element.below) {
    if (!(element.categories & END_TAG_IMPLIED) && !flagsOf(MAY_STAY_OPEN, element.tag)) return true;
  }
  return false;
}
