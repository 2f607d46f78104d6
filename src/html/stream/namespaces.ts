import { Namespace } from '../../tree/layout.ts';
import type { Source } from '../../tree/source.ts';
import { flagsOf, Tag } from '../../tree/tags.ts';
import {
  foreignCategories,
  HTML_CATEGORIES,
  leavesForeignContent,
  SPECIAL,
  takesHtmlTag,
  takesHtmlText,
} from '../builder/categories.ts';
import type { TagToken } from '../tokenizer/tokens.ts';

/** Elements that lie deeper are not followed, which bounds the memory. */
const MOST_FOLLOWED = 512;

interface ForeignElement {
  name: number;
  spelling: string;
  namespace: Namespace;
  categories: number;
}

/** Follows SVG and MathML without a tree, as <title>, <style> and CDATA are read differently there. */
export class NamespaceTracker {
  private readonly open: ForeignElement[] = [];

  get isInForeignContent(): boolean {
    return this.open.length > 0;
  }

  /** Returns the namespace of the element that a start tag opens. */
  start(token: TagToken, spelling: string, source: Source): Namespace {
    const parent = this.open.at(-1);
    let namespace = token.tag === Tag.svg ? Namespace.Svg : token.tag === Tag.math ? Namespace.MathMl : Namespace.Html;
    if (parent && !takesHtmlTag(parent, token.tag)) {
      if (leavesForeignContent(token, source)) this.leaveForeignContent();
      else namespace = parent.namespace;
    }
    if (namespace !== Namespace.Html && !token.selfClosing && this.open.length < MOST_FOLLOWED) {
      this.open.push({ name: token.tag, spelling, namespace, categories: foreignCategories(namespace, token, source) });
    }
    return namespace;
  }

  /** Returns the namespace of the element that an end tag closes. */
  end(token: TagToken, spelling: string, source: Source): Namespace {
    if (this.open.length === 0) return Namespace.Html;
    const index = this.open.findLastIndex((element) => element.spelling === spelling);
    if (index >= 0) return this.open.splice(index)[0].namespace;
    // The end tag of an HTML element most likely closes one around an <svg> that was left open.
    if (flagsOf(HTML_CATEGORIES, token.tag) & SPECIAL || leavesForeignContent(token, source))
      this.leaveForeignContent();
    return Namespace.Html;
  }

  private leaveForeignContent(): void {
    this.open.length = this.open.findLastIndex(({ categories }) => takesHtmlText(categories)) + 1;
  }
}
