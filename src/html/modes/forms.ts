// Forms do not nest, but in templates.
// https://html.spec.whatwg.org/multipage/parsing.html#form-element-pointer
import { Tag } from '../../tree/tags.ts';
import type { TreeBuilder } from '../builder/builder.ts';

export function mayOpenForm({ form, open }: TreeBuilder): boolean {
  return form === null || open.find(Tag.template) !== null;
}

export function openForm(builder: TreeBuilder): void {
  const form = builder.tree.openElement(Tag.form);
  if (builder.open.find(Tag.template) === null) builder.form = form.keep();
}

export function closeForm(builder: TreeBuilder): void {
  const { tree, open, form } = builder;
  builder.form = null;
  if (!form?.isOpen || !open.isInScope(form)) {
    tree.error('unexpected-end-tag');
    return;
  }
  open.popImplied();
  if (open.current !== form) tree.error('unclosed-element');
  open.remove(form);
  tree.recordEndTag(form);
}
