import type { EncodingOptions } from '../base/encoding.ts';
import type { Limits } from '../base/limits.ts';
import { checkedOptions } from '../base/options.ts';
import { keepShape } from '../base/shapes.ts';
import { asciiLowerCase } from '../base/strings.ts';
import { buildTree, decodeInput, type Markup } from '../html/parse.ts';
import { compileQuery } from '../query/index.ts';
import { AttributeKey, attributesOf, attributeValue, getAttribute } from '../tree/attributes.ts';
import { Display, displayOf, isPreformatted } from '../tree/display.ts';
import { Kind, Namespace, ROOT } from '../tree/layout.ts';
import { hasEndTag } from '../tree/spans.ts';
import { flagsOf, Tag, tagTable } from '../tree/tags.ts';
import { textContent } from '../tree/text-content.ts';
import { IDLE_TREE, type Tree } from '../tree/tree.ts';
import { walkContent } from '../tree/walk.ts';
import { checkedStrings, checkedWholeNumber } from './check-arguments.ts';
import { isDebris, isDebrisWrapper, withoutDebris } from './debris.ts';
import { Copier, type Kept, type SafetyOptions } from './write/copier.ts';
import { Layout, Output } from './write/output.ts';
import { contextFor } from './write/parse-context.ts';

export interface CleanOptions extends SafetyOptions, EncodingOptions, Limits {
  /** Write a whole page, declared as UTF-8. Default: a fragment, to go into another page. */
  document?: boolean;
  /** Put blocks on lines of their own, indented by this many spaces; `true` is 2. */
  indent?: number | boolean;
  removeComments?: boolean;
  /** Selectors of what to leave out, with its content. */
  remove?: string | readonly string[];
  /** Names of attributes to leave out. `data-*` names all that start so. */
  removeAttributes?: string | readonly string[];
  /** Leave out what word processors add: their own tags, classes, comments, fonts, margins and empty paragraphs. */
  removeDebris?: boolean;
}

const WIDEST_INDENT = 16;
const STYLE = new AttributeKey('style');
const CHARSET = new AttributeKey('charset');
const HTTP_EQUIV = new AttributeKey('http-equiv');

const ALWAYS = 1;
const IF_TRUSTED = 2;
/** The elements that only a whole page has, and when it keeps them. */
const OF_PAGES = tagTable([ALWAYS, 'body head html title'], [IF_TRUSTED, 'base frame frameset meta']);

/** Well-formed HTML that reads as the input does, and by default has nothing active in it. */
export function clean(html: Markup, options: CleanOptions = {}): string {
  const { indent = 0 } = checkedOptions(options);
  const spaces = typeof indent === 'boolean' ? 2 * Number(indent) : checkedWholeNumber('indent', indent);
  const source = decodeInput(html, options);
  const tree = buildTree(source, {
    maxNodes: options.maxNodes,
    context: options.document ? undefined : contextFor(source),
  });
  const output = new Output(tree, ' '.repeat(Math.min(spaces, WIDEST_INDENT)));
  const cleaner = new Cleaner(tree, output, options);
  walkContent(tree, ROOT, cleaner);
  return options.document ? `${doctypeOf(tree)}\n${cleaner.finish()}` : cleaner.finish();
}

/** An old doctype stays, as it decides how the page is laid out. */
function doctypeOf({ doctype }: Tree): string {
  const quoted = (id: string | null | undefined) => (id ? ` "${id.replace(/["<]/g, '')}"` : '');
  return `<!DOCTYPE html${doctype?.publicId ? ` PUBLIC${quoted(doctype.publicId)}${quoted(doctype.systemId)}` : ''}>`;
}

class Cleaner extends Copier {
  private readonly options: CleanOptions;
  private readonly removed: Set<number>;
  private readonly removedNames: string[];

  constructor(tree: Tree, output: Output, options: CleanOptions) {
    super(tree, output, options);
    this.options = options;
    // A whole page has no host to protect, and links from elsewhere lead to its ids.
    if (options.document) {
      this.idPrefix = '';
      this.overflow = null;
    }
    const selectors = checkedStrings('`remove`', options.remove);
    this.removed = new Set(selectors.flatMap((selector) => compileQuery(selector).select(tree, ROOT)));
    this.removedNames = checkedStrings('`removeAttributes`', options.removeAttributes).map(asciiLowerCase);
  }

  override enter(id: number): boolean {
    const { tree, options } = this;
    if (this.isRemoved(id) || (options.removeDebris && isDebris(tree, id))) return false;
    if (tree.kind(id) === Kind.Comment && !options.removeComments) this.comment(textContent(tree, id));
    const tag = tree.htmlTag(id);
    if (tag === Tag.meta && declaresEncoding(tree, id)) return false;
    if (tag === Tag.script && swallowsEndTag(tree, id)) return false;
    const isEntered = super.enter(id);
    if (tag === Tag.head && options.document) {
      this.output.open('meta', Tag.meta, Namespace.Html, this.layout(id, tag));
      this.output.attribute('charset', 'utf-8');
      this.output.endStartTag();
      this.output.close();
    }
    return isEntered;
  }

  protected override allows(element: number, name: string): boolean {
    const { tree, options } = this;
    const kept = flagsOf(OF_PAGES, tree.htmlTag(element));
    if (kept) return options.document === true && (kept === ALWAYS || this.trusted);
    if (options.removeDebris) {
      if (isDebrisWrapper(tree, element, name)) return false;
      if ((name === 'span' || name === 'font') && !this.keepsAttributes(element, name)) return false;
    }
    return super.allows(element, name);
  }

  protected override kept(attribute: number, name: string, element: string): Kept {
    if (this.isRemoved(attribute) || this.removesName(name)) return false;
    // Without its scripts, a page that starts out hidden would stay so.
    if (!this.trusted && (element === 'html' || element === 'body') && (name === 'style' || name === 'hidden'))
      return false;
    if (!this.options.removeDebris) return super.kept(attribute, name, element);
    const rest = withoutDebris(name, attributeValue(this.tree, attribute), element);
    return rest !== null && super.kept(attribute, name, element, rest);
  }

  protected override layout(element: number, tag: Tag): Layout {
    if (!this.options.indent) return Layout.Inline;
    const { tree } = this;
    if (tree.namespace(element) !== Namespace.Html) return Layout.Verbatim;
    if (tag === Tag.head) return Layout.Block;
    if (this.output.place.tag === Tag.head) return Layout.Block | Layout.Verbatim;
    const display = displayOf(tree, element);
    const style = getAttribute(tree, element, STYLE) ?? '';
    const isBlock = display === Display.Block || display === Display.Row || display === Display.Cell;
    const mayBeInline = tag === Tag.dialog || /display|float|position/i.test(style);
    const isVerbatim = isPreformatted(tag) || display === Display.None || /white-space/i.test(style);
    return (isBlock && !mayBeInline ? Layout.Block : Layout.Inline) | (isVerbatim ? Layout.Verbatim : Layout.Inline);
  }

  private isRemoved(id: number): boolean {
    return this.removed.size > 0 && this.removed.has(id);
  }

  private removesName(name: string): boolean {
    if (this.removedNames.length === 0) return false;
    const lowerCase = name.toLowerCase();
    return this.removedNames.some((given) =>
      given.endsWith('*') ? lowerCase.startsWith(given.slice(0, -1)) : lowerCase === given,
    );
  }

  private keepsAttributes(element: number, elementName: string): boolean {
    return [...attributesOf(this.tree, element)].some(([name, id]) => this.kept(id, name, elementName) !== false);
  }

  /** Markup in a comment comes alive in a host's `<noscript>`, and in the conditional comments of mail readers. */
  private comment(text: string): void {
    this.output.markup(`<!--${this.trusted ? text : text.replaceAll('<', '&lt;').replaceAll('>', '&gt;')}-->`);
  }
}

function declaresEncoding(tree: Tree, meta: number): boolean {
  return (
    getAttribute(tree, meta, CHARSET) !== null || /^content-type$/i.test(getAttribute(tree, meta, HTTP_EQUIV) ?? '')
  );
}

/** A script that the input's end cuts short never runs, and after "<!--" an end tag may not end it. */
function swallowsEndTag(tree: Tree, script: number): boolean {
  return !hasEndTag(tree, script) && textContent(tree, script).includes('<!--');
}

keepShape(new Cleaner(IDLE_TREE, new Output(IDLE_TREE), {}));
