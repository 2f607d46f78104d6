import { UsageError } from '../base/errors.ts';
import { checkedOptions } from '../base/options.ts';
import type { PageType, PageTypeOptions } from '../base/page-type.ts';
import { keepShape } from '../base/shapes.ts';
import { isPlainAbsolute } from '../base/url.ts';
import { findErrors, type ParseError } from '../html/errors/find-errors.ts';
import type { Markup, TreeOptions } from '../html/parse.ts';
import { documentBaseUrl, documentTitle } from '../tree/document.ts';
import { ROOT } from '../tree/layout.ts';
import { Positions } from '../tree/positions.ts';
import { IDLE_TREE, type Tree } from '../tree/tree.ts';
import { Node } from './node.ts';
import { dataOf, readSource, treeOf } from './read.ts';

export interface ParseOptions extends Omit<TreeOptions, 'context'>, Pick<PageTypeOptions, 'type'> {
  /** The page's address, against which its relative URLs resolve. */
  url?: string | URL | null;
}

export interface FragmentOptions extends Omit<ParseOptions, 'type'> {
  /** The element that the markup is the content of, like `tr` or `svg g`. Default: `template`, which takes any. */
  context?: string;
}

/** Parses a page. HTML is read as a browser reads it, whatever its bytes; broken XML or JSON throws an `InputError`. */
export function parse(markup: Markup, options: ParseOptions = {}): Document {
  const source = readSource(markup, checkedOptions(options));
  return new Document(treeOf(source, options), options, source.type === 'json' ? dataOf(source) : undefined);
}

/** Parses a piece of markup as `innerHTML` does, adding no `<html>`, `<head>` or `<body>`. */
export function parseFragment(markup: Markup, options: FragmentOptions = {}): Document {
  const withContext: FragmentOptions & ParseOptions = {
    ...checkedOptions(options),
    context: options.context ?? 'template',
    type: 'html',
  };
  return parse(markup, withContext);
}

export class Document extends Node {
  /** The address given to `parse`, or `null`. */
  readonly url: string | null;
  /** The standard's name of the encoding that the bytes were read in; `UTF-8` for a string. */
  readonly encoding: string;
  private data: unknown;
  private readonly treeOptions: TreeOptions;
  private handles: Node[] | undefined = undefined;
  private knownBaseUrl: string | null | undefined = undefined;
  private knownPositions: Positions | undefined = undefined;
  private knownErrors: ParseError[] | undefined = undefined;

  /** @internal */
  constructor(tree: Tree, { url, context, maxNodes }: FragmentOptions, data?: unknown) {
    super(null, tree, ROOT);
    this.url = url ? checkedUrl(String(url)) : null;
    this.encoding = tree.source.encoding;
    this.data = data;
    this.treeOptions = { context, maxNodes };
  }

  /** How the page was read. */
  get pageType(): PageType {
    return this.tree.source.type;
  }

  /** The value of a JSON page; `undefined` for any other. */
  get json(): unknown {
    if (this.data === undefined && this.pageType === 'json') this.data = dataOf(this.tree.source);
    return this.data;
  }

  /** The title as in a browser, or `null` if the page has none. */
  get title(): string | null {
    return documentTitle(this.tree);
  }

  /** What relative URLs resolve against: the page's `<base>`, or else `url`. */
  get baseUrl(): string | null {
    if (this.knownBaseUrl === undefined) this.knownBaseUrl = documentBaseUrl(this.tree, this.url);
    return this.knownBaseUrl;
  }

  /** The whole page, decoded, without a byte order mark. */
  get sourceText(): string {
    return this.positions.text;
  }

  /** The page's parse errors, in order. They are looked for when this is first read. */
  get errors(): ParseError[] {
    this.knownErrors ??= this.pageType === 'html' ? findErrors(this.positions, this.treeOptions) : [];
    return this.knownErrors;
  }

  /** @internal */
  get positions(): Positions {
    this.knownPositions ??= new Positions(this.tree.source);
    return this.knownPositions;
  }

  /** @internal */
  nodeAt(id: number): Node {
    if (id === ROOT) return this;
    this.handles ??= new Array(this.tree.size);
    this.handles[id] ??= new Node(this, this.tree, id);
    return this.handles[id];
  }

  /** @internal */
  nodesAt(ids: readonly number[]): Node[] {
    const nodes = new Array<Node>(ids.length);
    for (let i = 0; i < ids.length; i++) nodes[i] = this.nodeAt(ids[i]);
    return nodes;
  }
}

export function checkedUrl(url: string): string {
  if (isPlainAbsolute(url) || URL.canParse(url)) return url;
  throw new UsageError(`a page's address must be an absolute URL, like https://example.com/page, not "${url}"`);
}

const idleDocument = new Document(IDLE_TREE, {});
keepShape(idleDocument, new Node(idleDocument, IDLE_TREE, ROOT));
