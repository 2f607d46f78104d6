// https://html.spec.whatwg.org/multipage/parsing.html#parsing-html-fragments
import { UsageError } from '../../base/errors.ts';
import { asciiLowerCase } from '../../base/strings.ts';
import { Namespace, NONE, ROOT } from '../../tree/layout.ts';
import { flagsOf, knownTag, Tag } from '../../tree/tags.ts';
import { resetMode } from '../modes/reset.ts';
import { inTemplate } from '../modes/template.ts';
import { inPlainText } from '../modes/text.ts';
import { NO_END_TAG } from '../tokenizer/text-content.ts';
import { Content, contentOf, TagToken } from '../tokenizer/tokens.ts';
import type { TreeBuilder } from './builder.ts';
import { foreignCategories, HTML_CATEGORIES } from './categories.ts';
import { OpenElement } from './open-elements.ts';

const CONTEXT = /^(?:(svg|math) )?([a-z][^\s/>]*)$/;

/** Readies a builder for the content of an element, named like `tr`, `svg path` or `math mi`. */
export function enterContext(builder: TreeBuilder, name: string): void {
  const context = contextElement(builder, name);
  builder.context = context;
  builder.contextCategories = context.categories;
  // The fragment itself stands in for the standard's <html> root.
  builder.open.push(ROOT, Tag.html, Namespace.Html, flagsOf(HTML_CATEGORIES, Tag.html));
  if (context.tag === Tag.template) builder.templateModes.push(inTemplate);
  if (context.tag === Tag.form) builder.form = context;
  resetMode(builder);
  const content = contentOf(context.tag);
  if (content === Content.Data) return;
  // No start tag has been seen, so no end tag stops the text.
  builder.tokenizer.expect(content === Content.EscapableText ? content : Content.Plaintext, NO_END_TAG);
  builder.mode = inPlainText;
}

function contextElement({ tree }: TreeBuilder, name: string): OpenElement {
  const known = knownTag(name);
  if (known !== Tag.none && known !== Tag.svg && known !== Tag.math) {
    return new OpenElement().standFor(NONE, known, Namespace.Html, 0);
  }
  const [, prefix, localName] = CONTEXT.exec(asciiLowerCase(name)) ?? [];
  if (!localName) throw new UsageError(`"${name}" is no context element; give a name like "div", "tr" or "svg g"`);
  const token = new TagToken();
  token.tag = knownTag(localName);
  const root = prefix ?? localName;
  const namespace = root === 'svg' ? Namespace.Svg : root === 'math' ? Namespace.MathMl : Namespace.Html;
  const categories = namespace === Namespace.Html ? 0 : foreignCategories(namespace, token, tree.source);
  return new OpenElement().standFor(NONE, token.tag, namespace, categories);
}
