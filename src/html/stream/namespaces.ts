import { Namespace } from '../../tree/layout.ts';
import type { Source } from '../../tree/source.ts';
import { isVoid, KNOWN_TAGS, Tag } from '../../tree/tags.ts';
import { foreignCategories, leavesForeignContent, takesHtmlTag, takesHtmlText } from '../builder/categories.ts';
import type { TagToken } from '../tokenizer/tokens.ts';

/** Elements that lie deeper are not followed, which bounds the memory. */
const MOST_FOLLOWED = 512;
/** A plain array is far quicker to copy than a typed one is to make. */
const NONE_UNCLOSED = Array.from({ length: KNOWN_TAGS }, () => 0);

interface OpenElement {
  name: number;
  spelling: string;
  namespace: Namespace;
  categories: number;
}

/** Follows SVG and MathML without a tree, as <title>, <style> and CDATA are read differently there. */
export class NamespaceTracker {
  /** The outermost <svg> or <math> and all that is open in it, HTML too. */
  private readonly open: OpenElement[] = [];
  /** By tag, how many HTML elements outside of that have had no end tag. Names with no fixed number share a count. */
  private readonly unclosed = NONE_UNCLOSED.slice();

  get isInForeignContent(): boolean {
    return (this.open.at(-1)?.namespace ?? Namespace.Html) !== Namespace.Html;
  }

  /** Returns the namespace of the element that a start tag opens. */
  start(token: TagToken, spelling: string, source: Source): Namespace {
    const { open } = this;
    const parent = open.length === 0 ? undefined : open.at(-1);
    let namespace = token.tag === Tag.svg ? Namespace.Svg : token.tag === Tag.math ? Namespace.MathMl : Namespace.Html;
    if (parent && parent.namespace !== Namespace.Html && !takesHtmlTag(parent, token.tag)) {
      if (leavesForeignContent(token, source)) this.leaveForeignContent();
      else namespace = parent.namespace;
    }
    const isHtml = namespace === Namespace.Html;
    if (isHtml ? isVoid(token.tag) : token.selfClosing) return namespace;
    if (isHtml && open.length === 0) this.unclosed[token.tag]++;
    else if (open.length < MOST_FOLLOWED) {
      const categories = isHtml ? 0 : foreignCategories(namespace, token, source);
      open.push({ name: token.tag, spelling, namespace, categories });
    }
    return namespace;
  }

  /** Returns the namespace of the element that an end tag closes. */
  end({ tag }: TagToken, spelling: string): Namespace {
    const { open, unclosed } = this;
    const index = open.length === 0 ? -1 : open.findLastIndex((element) => element.spelling === spelling);
    if (index >= 0) return open.splice(index)[0].namespace;
    // The end tag of an element around an <svg> that was left open closes that too.
    const closesOuter = unclosed[tag] > 0 && tag !== Tag.body && tag !== Tag.html;
    if (closesOuter) unclosed[tag]--;
    if (open.length > 0 && (closesOuter || tag === Tag.p || tag === Tag.br)) this.leaveForeignContent();
    return Namespace.Html;
  }

  private leaveForeignContent(): void {
    const staysOpen = ({ namespace, categories }: OpenElement) =>
      namespace === Namespace.Html || takesHtmlText(categories);
    this.open.length = this.open.findLastIndex(staysOpen) + 1;
  }
}
