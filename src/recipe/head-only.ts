import { findElement } from '../tree/document.ts';
import { NONE, ROOT } from '../tree/layout.ts';
import { Tag } from '../tree/tags.ts';
import { firstOf } from './chain.ts';
import { isBlank, rawValue } from './field-readers.ts';
import type { PageReader } from './page.ts';
import type { FieldPlan, Hit, RecordPlan } from './plan.ts';

/** Whether a page that starts with this one's `<head>` gives the same records, whatever follows. In doubt, no. */
export function isSettledInHead({ each, fields }: RecordPlan, page: PageReader): boolean {
  return each === undefined && fields.every((field) => isFieldSettled(field, page));
}

function isInHead(hit: Hit, { tree }: PageReader): boolean {
  const id = typeof hit === 'number' ? hit : (hit.node ?? NONE);
  const head = findElement(tree, Tag.head);
  return head !== NONE && id > head && id < tree.end(head);
}

function isFieldSettled({ name, choices, all, fields, convert, isConvertSettled }: FieldPlan, page: PageReader) {
  if (fields) return false;
  page.field = name;
  for (const choice of choices) {
    const { rule } = choice;
    const reach = rule.headReach?.();
    if (reach === undefined) return false;
    const hits = all ? rule.find(ROOT, page, {}) : [firstOf(rule)(ROOT, page, {}) ?? []].flat();
    if (reach === 'first' && (all || hits.length === 0 || !isInHead(hits[0], page))) return false;
    const raws = hits.map((hit) => rawValue(hit, choice, page)).filter((raw) => !isBlank(raw));
    if (raws.length > 0) return !convert || raws.every((raw) => isConvertSettled?.(raw, page));
  }
  return true;
}
