import { keepShape } from '../../base/shapes.ts';
import { isSafeUrl, resolveUrl } from '../../base/url.ts';
import { imageSource } from '../../infer/images.ts';
import { Copier, type Kept } from '../../rewrite/write/copier.ts';
import { fitsIn } from '../../rewrite/write/nesting.ts';
import { Layout, Output } from '../../rewrite/write/output.ts';
import { AttributeKey, attributeValue, findAttribute, getAttribute } from '../../tree/attributes.ts';
import { Display, displayOf } from '../../tree/display.ts';
import { Kind, Namespace, NONE } from '../../tree/layout.ts';
import { walkShown } from '../../tree/shown.ts';
import { Tag } from '../../tree/tags.ts';
import { IDLE_TREE, type Tree } from '../../tree/tree.ts';

const [ALT, CLASS, LANG] = ['alt', 'class', 'lang'].map((name) => new AttributeKey(name));
/** What only served the page's own style sheets and scripts, beside classes and `data-` attributes. */
const DROPPED = new Set('hidden style srcset sizes loading decoding'.split(' '));

/** Inert HTML of what is shown of an element, with absolute URLs and real image sources. */
export function contentHtml(tree: Tree, root: number, baseUrl: string | null): string {
  const copier = new ContentCopier(tree, baseUrl);
  const isEntered = tree.kind(root) === Kind.Element && copier.enterRoot(root);
  walkShown(tree, root, copier);
  if (isEntered) copier.leave(root);
  return copier.finish().trim();
}

class ContentCopier extends Copier {
  private readonly baseUrl: string | null;

  constructor(tree: Tree, baseUrl: string | null) {
    super(tree, new Output(tree), {});
    this.baseUrl = baseUrl;
  }

  /** Its content means nothing without a list or a table around it. Any other root is only a wrapper. */
  enterRoot(root: number): boolean {
    const tag = this.tree.htmlTag(root);
    return [Tag.ul, Tag.ol, Tag.dl, Tag.table, Tag.pre].includes(tag) && this.enter(root);
  }

  protected override enterElement(id: number, tag: Tag): boolean {
    const { tree } = this;
    if (tag === Tag.img) return this.copyImage(id);
    return tag !== Tag.source && displayOf(tree, id) !== Display.None && super.enterElement(id, tag);
  }

  protected override open(element: number, name: string, tag: Tag): boolean {
    // Without its classes and styles, a span says nothing.
    const isBare = tag === Tag.span && findAttribute(this.tree, element, LANG) === NONE;
    return isBare && displayOf(this.tree, element) === Display.Inline ? this.unwrap() : super.open(element, name, tag);
  }

  protected override dropsAtOnce(attribute: number, element: string): boolean {
    const { tree } = this;
    if (tree.head(attribute) === CLASS.head)
      return element !== 'code' && element !== 'pre' && tree.source.spells(tree.start(attribute), CLASS.name);
    return tree.source.spells(tree.start(attribute), 'data-');
  }

  protected override kept(attribute: number, name: string, element: string): Kept {
    if (DROPPED.has(name)) return false;
    return super.kept(
      attribute,
      name,
      element,
      name === 'href' ? this.absolute(attributeValue(this.tree, attribute)) : undefined,
    );
  }

  private copyImage(image: number): boolean {
    const { tree, output } = this;
    const source = imageSource(tree, image);
    const url = source === null ? null : this.absolute(source);
    if (url === null || !isSafeUrl(url) || displayOf(tree, image) === Display.None) return false;
    if (!fitsIn(output.place, Tag.img, Namespace.Html)) return false;
    output.open('img', Tag.img, Namespace.Html, Layout.Inline);
    output.attribute('src', url);
    output.attribute('alt', getAttribute(tree, image, ALT) ?? '');
    output.endStartTag();
    output.close();
    return false;
  }

  private absolute(href: string): string {
    return resolveUrl(href, this.baseUrl, this.tree.source.encoding) ?? href;
  }
}

keepShape(new ContentCopier(IDLE_TREE, null));
