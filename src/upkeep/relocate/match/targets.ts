// Which node of a new piece would be read: the element itself, a wrapper, or an attribute.
import { sample } from '../../../base/sample.ts';
import { isPlaceholder } from '../../../infer/images.ts';
import type { Outline } from '../../../infer/selectors/outline.ts';
import { scopeOf } from '../../../infer/selectors/scopes.ts';
import { attributeKey, attributeName, attributesOf, attributeValue, findAttribute } from '../../../tree/attributes.ts';
import { Kind, NONE } from '../../../tree/layout.ts';
import type { Tree } from '../../../tree/tree.ts';
import type { Part } from '../../parts.ts';
import { isDivided, type Piece } from '../features/pieces.ts';
import type { Comparison } from './comparison.ts';
import { readsWholeRecord } from './page-pair.ts';

const MOST_COUNTED_NODES = 400;
const HIDING_KEYS = ['hidden', 'style'].map((name) => attributeKey(name));
/** Attributes that never hold another's data. */
const PRESENTATION = /^(?:class|style|role|rel|type|target|loading|width|height|aria-.*)$/;

/** Gives a function that lists the nodes of a new piece that could stand for the old nodes of a part. */
export function targetsFor(
  { before, after }: Comparison,
  old: Part,
  oldNodes: number[],
  records: number[] | undefined,
): (piece: Piece) => number[] {
  const { outline } = after;
  const [model] = oldNodes;
  const oldTree = before.outline.tree;
  const staysInRecord = before.outline.contains(old.scopes[old.readings[0].scope], old.readings[0].node);
  const wasRecord = readsWholeRecord(before, old);
  const hadParts = before.piecesAt(oldNodes).every(isDivided);
  const wantsMeta = before.tagAt(model) === 'meta';
  const isAttribute = oldTree.kind(model) === Kind.Attribute;
  const attributeOf =
    isAttribute && attributeFinder(oldTree, oldNodes, outline.tree, new Set(wasRecord ? records : []));
  // A type reads a date or a number from the text as well as from the attribute that spelled it out.
  const mayBeText = attributeOf && old.isTyped && /^(?:datetime|content)$/.test(attributeName(oldTree, model));
  const targetsOf = (piece: Piece) => {
    const elements = piece.elements.filter((id) => {
      const scope = scopeOf({ records, outline }, id);
      // A record with several texts in it is no stand-in for one of them.
      if (id === scope && isDivided(piece) && !wasRecord && !attributeOf) return false;
      return scope !== NONE && (!staysInRecord || outline.contains(scope, id));
    });
    const attributes = attributeOf ? elements.map(attributeOf).filter((id) => id !== NONE) : [];
    if (attributeOf && (attributes.length > 0 || !mayBeText)) return attributes;
    if (!old.holdsRecords)
      return withinHidden(outline, elements)
        .filter((id) => (outline.name(id) === 'meta' ? wantsMeta : outline.length(id) > 0))
        .reverse();
    // A record must keep all of its links and images.
    const whole = elements.filter((id) => addressCount(outline.tree, id) === addressCount(outline.tree, elements[0]));
    // One that has shrunk to a single value is still more than that value's element.
    return hadParts && !isDivided(piece) && elements.length > 1 ? whole.filter((id) => id !== elements.at(-1)) : whole;
  };
  const known = new Map<Piece, number[]>();
  return (piece) => known.get(piece) ?? (known.set(piece, targetsOf(piece)).get(piece) as number[]);
}

/**
 * Finds the attribute of the old name. On an element of the old tag, or one of `records`, it may be another: one that has an old value or,
 * if the old name is gone or holds a placeholder, the one new attribute whose value has the old form.
 */
function attributeFinder(old: Tree, oldNodes: number[], tree: Tree, records: ReadonlySet<number>) {
  const values = sample(oldNodes, 8).map((id) => attributeValue(old, id));
  const forms = new Set(values.map(formOf));
  const oldElement = old.parent(oldNodes[0]);
  const oldNames = attributesOf(old, oldElement);
  const key = attributeKey(attributeName(old, oldNodes[0]));
  const hasOldValue = (id: number) => values.includes(attributeValue(tree, id));
  const isLikeOld = (element: number) => tree.tag(element) === old.tag(oldElement) || records.has(element);
  const hasOldForm = (id: number) => forms.has(formOf(attributeValue(tree, id)));
  return (element: number): number => {
    const named = findAttribute(tree, element, key);
    if ((named !== NONE && hasOldValue(named)) || !isLikeOld(element)) return named;
    const attributes = [...attributesOf(tree, element)];
    const same = attributes.find(([, id]) => hasOldValue(id));
    if (same || (named !== NONE && hasOldForm(named))) return same?.[1] ?? named;
    const added = attributes.filter(([name, id]) => !oldNames.has(name) && !PRESENTATION.test(name) && hasOldForm(id));
    if (added.length === 1) return added[0][1];
    return named !== NONE && isPlaceholder(attributeValue(tree, named)) ? NONE : named;
  };
}

/** A hidden element gives its text, but the wrappers around it give none. */
function withinHidden(outline: Outline, elements: number[]): number[] {
  const mayHide = (id: number) => HIDING_KEYS.some((key) => findAttribute(outline.tree, id, key) !== NONE);
  return elements.slice(1).some(mayHide) ? elements.filter((id) => outline.text(id) !== '') : elements;
}

function formOf(value: string): string {
  if (isPlaceholder(value)) return 'placeholder';
  if (/\s/.test(value)) return 'words';
  return value.includes('/') ? 'address' : `${/\p{L}/u.test(value)} ${/\d/.test(value)}`;
}

function addressCount(tree: Tree, element: number): number {
  let count = 0;
  for (let id = element; id < Math.min(tree.end(element), element + MOST_COUNTED_NODES); id++) {
    if (tree.kind(id) === Kind.Attribute && /^(?:href|src)$/.test(attributeName(tree, id))) count++;
  }
  return count;
}
