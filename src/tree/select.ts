// Which options a <select> has, and which of them its markup selects.
// https://html.spec.whatwg.org/multipage/form-elements.html#the-select-element
import { AttributeKey, findAttribute, getAttribute } from './attributes.ts';
import { NONE } from './layout.ts';
import { Tag } from './tags.ts';
import type { Tree } from './tree.ts';

const MULTIPLE = new AttributeKey('multiple');
const SIZE = new AttributeKey('size');
const SELECTED = new AttributeKey('selected');
const DISABLED = new AttributeKey('disabled');

export interface Choices {
  options: number[];
  selected: number[];
}

export function isMultiple(tree: Tree, select: number): boolean {
  return has(tree, select, MULTIPLE);
}

/** Whether a <select> shows one option at a time, and so always has one chosen if it can. */
export function isDropDown(tree: Tree, select: number): boolean {
  return !isMultiple(tree, select) && !(Number.parseInt(getAttribute(tree, select, SIZE) ?? '', 10) > 1);
}

export function choicesOf(tree: Tree, select: number): Choices {
  const options: number[] = [];
  let firstEnabled = NONE;
  let group = { end: select, isDisabled: false };
  for (let id = select + 1; id < tree.end(select); id++) {
    const tag = tree.htmlTag(id);
    const isInGroup = id < group.end;
    if (tag === Tag.option) {
      options.push(id);
      if (firstEnabled === NONE && !has(tree, id, DISABLED) && !(isInGroup && group.isDisabled)) firstEnabled = id;
    }
    if (tag === Tag.optgroup && !isInGroup) group = { end: tree.end(id), isDisabled: has(tree, id, DISABLED) };
    else if (tag === Tag.option || tag === Tag.optgroup || tag === Tag.select || tag === Tag.datalist) {
      id = tree.end(id) - 1;
    }
  }
  const marked = options.filter((id) => has(tree, id, SELECTED));
  if (marked.length > 0) return { options, selected: isMultiple(tree, select) ? marked : marked.slice(-1) };
  return { options, selected: firstEnabled !== NONE && isDropDown(tree, select) ? [firstEnabled] : [] };
}

function has(tree: Tree, element: number, key: AttributeKey): boolean {
  return findAttribute(tree, element, key) !== NONE;
}
