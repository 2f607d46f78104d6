// Most hidden text is not for readers. But a click opens a tab or an accordion, and some pages hide all of their
// content until a script has run.
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { Display, usualDisplay } from '../../tree/display.ts';
import { findElement } from '../../tree/document.ts';
import { NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';

const [CLASS, HIDDEN, ID, ROLE] = ['class', 'hidden', 'id', 'role'].map((name) => new AttributeKey(name));
/** Of the page's nodes and attributes, by which a hidden element is the page itself. */
const [SHARE_WITH_HEADLINE, SHARE_WITHOUT_HEADLINE, SMALLEST_PAGE] = [0.25, 0.5, 200];
const PANEL = /accordion|collaps|expander|faq|toggle[_-]*content|\btab[_-]*(?:pane|content)/i;
/** A part that React streamed. It is still here if the page was saved without the scripts that move it. */
const SEGMENT = /S:[\da-f]+$/;

/** Tells which hidden blocks below a root are read as if they were shown. */
export class Folded {
  private readonly tree: Tree;
  private readonly root: number;
  private readonly firstHeadline: number;
  private readonly hasOneHeadline: boolean;

  constructor(tree: Tree, root: number) {
    this.tree = tree;
    this.root = root;
    this.firstHeadline = findElement(tree, Tag.h1, root);
    this.hasOneHeadline = this.firstHeadline !== NONE && findElement(tree, Tag.h1, this.firstHeadline + 1) === NONE;
  }

  has(element: number): boolean {
    const { tree } = this;
    if (usualDisplay(tree.htmlTag(element)) !== Display.Block) return false;
    const role = getAttribute(tree, element, ROLE);
    if (role !== null && role !== 'main') return role === 'tabpanel' || role === 'region';
    if (getAttribute(tree, element, HIDDEN) === 'until-found') return true;
    if (SEGMENT.test(getAttribute(tree, element, ID) ?? '')) return true;
    return this.holdsPage(element) || PANEL.test(getAttribute(tree, element, CLASS) ?? '');
  }

  private holdsPage(element: number): boolean {
    const { tree, root, firstHeadline } = this;
    const size = tree.end(element) - element;
    const share = size / (tree.end(root) - root);
    if (element < firstHeadline && firstHeadline < element + size)
      return this.hasOneHeadline || share > SHARE_WITH_HEADLINE;
    return firstHeadline === NONE && share > SHARE_WITHOUT_HEADLINE && size > SMALLEST_PAGE;
  }
}
