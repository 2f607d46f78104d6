// Small readers for the pseudo-classes and functions whose meaning HTML defines.
import { asciiLowerCase } from '../base/strings.ts';
import { attributeKey, findAttribute, getAttribute } from '../tree/attributes.ts';
import { Kind, NONE, ROOT } from '../tree/layout.ts';
import { elementName } from '../tree/names.ts';
import type { Tree } from '../tree/tree.ts';
import { Axis } from './axes.ts';
import { ELEMENTS, Filter } from './filter.ts';
import { Memo, type Run, type Test } from './run.ts';
import { Walker } from './walker.ts';

export function hasAttribute(tree: Tree, element: number, name: string): boolean {
  return findAttribute(tree, element, attributeKey(name)) !== NONE;
}

export function attributeOf(tree: Tree, element: number, name: string): string | null {
  return getAttribute(tree, element, attributeKey(name));
}

/** The value of an attribute whose case does not matter. */
export function keywordOf(tree: Tree, element: number, name: string): string | null {
  const value = attributeOf(tree, element, name);
  return value && asciiLowerCase(value);
}

/** Finds the elements on an axis that pass a test. */
export function elementsOn(axis: Axis, test: Test): Walker {
  return new Walker(axis, new Filter(ELEMENTS, test));
}

export const ancestorsOrSelf = (test: Test) => elementsOn(Axis.AncestorOrSelf, test);

/** Where a DTD declares any IDs, only those are. */
function idAttributeOf(tree: Tree, element: number): string {
  const declared = tree.xml?.idAttributes;
  return declared?.size ? (declared.get(elementName(tree, element)) ?? 'xml:id') : 'id';
}

const elementsById = new Memo(({ tree }) => {
  const elements = new Map<string | null, number>();
  for (let id = tree.end(ROOT) - 1; id > ROOT; id--) {
    if (tree.kind(id) === Kind.Element) elements.set(attributeOf(tree, id, idAttributeOf(tree, id)), id);
  }
  return elements;
});

/** The first element with this id, or NONE. */
export function elementById(run: Run, id: string): number {
  return id === '' ? NONE : (elementsById.of(run).get(id) ?? NONE);
}
