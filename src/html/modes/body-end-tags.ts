// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody
import { Tag } from '../../tree/tags.ts';
import { adopt } from '../builder/adoption.ts';
import type { TreeBuilder } from '../builder/builder.ts';
import type { OpenElement } from '../builder/open-elements.ts';
import { afterBody, noteEndTag } from './after-body.ts';
import { hasUnclosedElement } from './body.ts';
import { BodyRule, bodyRuleOf, HEADINGS } from './body-rules.ts';
import { bodyStartTag } from './body-start-tags.ts';
import { closeForm } from './forms.ts';
import { closeTemplate } from './template.ts';

export function bodyEndTag(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  const rule = bodyRuleOf(tag);
  const { current } = open;
  if (current.tag === tag && rule <= BodyRule.Heading && (current.formatting?.next ?? null) === null) {
    // A well-nested end tag, for which every rule below comes to the same.
    open.pop();
    tree.recordEndTag(current);
    if (current.formatting !== null) tree.formatting.remove(current.formatting);
    return;
  }
  switch (rule) {
    case BodyRule.Block:
      tree.closeByEndTag(tag === Tag.p ? paragraphToClose(builder) : open.inScope(tag));
      return;
    case BodyRule.Formatting:
      closeFormatting(builder, tag, true);
      return;
    case BodyRule.ListItem:
      tree.closeByEndTag(tag === Tag.li ? open.itemInListScope() : open.inScope(tag));
      return;
    case BodyRule.Heading:
      closeHeading(builder, tag);
      return;
    default:
      otherEndTag(builder, tag);
  }
}

function otherEndTag(builder: TreeBuilder, tag: number): void {
  const { tree, open } = builder;
  switch (tag) {
    case Tag.template:
      closeTemplate(builder);
      return;
    case Tag.body:
    case Tag.html:
      leaveBody(builder, tag);
      return;
    case Tag.button:
    case Tag.listing:
    case Tag.pre:
    case Tag.select:
      tree.closeByEndTag(open.inScope(tag));
      return;
    case Tag.applet:
    case Tag.marquee:
    case Tag.object:
      if (tree.closeByEndTag(open.inScope(tag))) tree.formatting.clearToMarker();
      return;
    case Tag.form:
      // In a template, Chromium takes it for an end tag like any other.
      if (open.find(Tag.template) === null) closeForm(builder);
      else tree.closeByEndTag(ordinaryElement(builder, tag));
      return;
    case Tag.br:
      tree.error('unexpected-end-tag');
      tree.token.spansLength = 0;
      bodyStartTag(builder, tag);
      return;
    default:
      tree.closeByEndTag(ordinaryElement(builder, tag));
  }
}

/** "Any other end tag" closes an element that has no special one above it. */
function ordinaryElement({ open }: TreeBuilder, tag: number): OpenElement | null {
  const element = open.find(tag);
  return element !== null && element.level >= open.current.specialLevel ? element : null;
}

export function closeFormatting(builder: TreeBuilder, tag: number, isEndTag: boolean): void {
  if (adopt(builder.tree, tag, isEndTag)) return;
  const element = ordinaryElement(builder, tag);
  if (isEndTag) builder.tree.closeByEndTag(element);
  else if (element !== null) builder.tree.close(element);
}

/** A stray </p> makes an empty paragraph. */
function paragraphToClose({ tree, open }: TreeBuilder): OpenElement {
  const paragraph = open.paragraphInButtonScope();
  if (paragraph !== null) return paragraph;
  tree.error('unexpected-end-tag');
  return tree.openImplied(Tag.p);
}

function closeHeading({ tree, open }: TreeBuilder, tag: number): void {
  const heading = open.findAny(HEADINGS);
  const isInScope = heading !== null && open.isInScope(heading);
  if (isInScope && heading.tag !== tag) tree.error('misnested-tags');
  tree.closeByEndTag(isInScope ? heading : null);
}

function leaveBody(builder: TreeBuilder, tag: number): void {
  const body = builder.open.inScope(Tag.body);
  if (body === null) {
    builder.tree.error('unexpected-end-tag');
    return;
  }
  if (hasUnclosedElement(builder)) builder.tree.error('unclosed-element');
  noteEndTag(builder, body, tag === Tag.body);
  builder.mode = afterBody;
  if (tag === Tag.html) afterBody.endTag(builder, tag);
}
