import { UsageError } from '../base/errors.ts';
import { checkedOptions } from '../base/options.ts';
import { keepShape } from '../base/shapes.ts';
import { Document, type FragmentOptions } from '../dom/document.ts';
import { type Markup, parseTree } from '../html/parse.ts';
import { IDLE_TREE } from '../tree/tree.ts';
import { applySplices, type Rewritten } from './edit/apply.ts';
import { Draft } from './edit/draft.ts';
import { Editor } from './editor.ts';
import type { UrlMapper } from './found-url.ts';

/** As for `parse`. With a `context`, such as `tr`, the page is a fragment in that element. */
export type RewriteOptions = FragmentOptions;

/** The page with the edits that `edit` makes. Every other byte stays as it was, in the page's own encoding. */
export function rewrite<Page extends Markup>(
  page: Page,
  edit: (editor: Editor) => unknown = () => {},
  options: RewriteOptions = {},
): Rewritten<Page> {
  if (typeof edit !== 'function') {
    throw new UsageError("the edits must be a function, like (page) => page.remove('script')");
  }
  const tree = parseTree(page, checkedOptions(options));
  const draft = new Draft(tree, options);
  const editor = new Editor(new Document(tree, options), draft);
  if (edit(editor) instanceof Promise) throw new UsageError('the edits must be made at once, not in an async function');
  editor.finish();
  return applySplices(page, tree.source, draft.splices.resolve());
}

/** A `rewrite` that only maps the page's URLs. */
export function mapUrls<Page extends Markup>(page: Page, mapper: UrlMapper, options?: RewriteOptions): Rewritten<Page> {
  return rewrite(page, (editor) => editor.mapUrls(mapper), options);
}

keepShape(new Editor(new Document(IDLE_TREE, {}), new Draft(IDLE_TREE, {})));
