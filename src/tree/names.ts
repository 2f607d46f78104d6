import { countSteps } from '../base/deadline.ts';
import { attributeKey, attributeName, attributeNameStop, getAttribute } from './attributes.ts';
import { adjustElementName, attributeNamespace, NAMESPACE_URIS, PREFIX_URIS } from './foreign-names.ts';
import { Kind, NONE } from './layout.ts';
import type { Source } from './source.ts';
import type { Tree } from './tree.ts';
import { prefixOf } from './xml-names.ts';

/** In XML, with the prefix that it is written with. */
export function elementName(tree: Tree, id: number): string {
  if (tree.xml !== null)
    return tree.source.markup(tree.start(id) + 1, attributeNameStop(tree.source, tree.start(id) + 1));
  return adjustElementName(tree.tagNames.nameOf(tree.tag(id)), tree.namespace(id));
}

/** The target of the processing instruction whose "<?" is at `start` and whose data starts at `dataStart`. */
export function instructionTarget(source: Source, start: number, dataStart: number): string {
  return source.markup(start + '<?'.length, dataStart).trimEnd();
}

/** The DOM's `localName`, or its `nodeName` for nodes that have none. */
export function localName(tree: Tree, id: number): string {
  switch (tree.kind(id)) {
    case Kind.Element:
      return tree.xml === null ? elementName(tree, id) : withoutPrefix(elementName(tree, id));
    case Kind.Attribute: {
      const name = attributeName(tree, id);
      return tree.xml === null && namespaceUri(tree, id) === null ? name : withoutPrefix(name);
    }
    case Kind.Text:
      return '#text';
    case Kind.Comment:
      return '#comment';
    case Kind.Instruction:
      return instructionTarget(tree.source, tree.start(id), tree.split(id));
    case Kind.Doctype:
      return tree.doctype?.name ?? '';
    case Kind.Document:
      return '#document';
    case Kind.Fragment:
      return '#document-fragment';
  }
}

export function namespaceUri(tree: Tree, id: number): string | null {
  if (tree.xml !== null) return declaredNamespace(tree, id);
  if (tree.kind(id) === Kind.Element) return NAMESPACE_URIS[tree.namespace(id)];
  if (tree.kind(id) !== Kind.Attribute) return null;
  return attributeNamespace(attributeName(tree, id), tree.namespace(tree.parent(id)));
}

/** The name with any prefix, as XPath's `name()` gives it. */
export function qualifiedName(tree: Tree, id: number): string {
  const kind = tree.kind(id);
  if (kind === Kind.Attribute) return attributeName(tree, id);
  return kind === Kind.Element ? elementName(tree, id) : kind === Kind.Instruction ? localName(tree, id) : '';
}

function withoutPrefix(name: string): string {
  return name.slice(prefixOf(name).length);
}

function declaredNamespace(tree: Tree, node: number): string | null {
  const isAttribute = tree.kind(node) === Kind.Attribute;
  if (!isAttribute && tree.kind(node) !== Kind.Element) return null;
  const name = qualifiedName(tree, node);
  const prefix = name === 'xmlns' ? name : prefixOf(name).slice(0, -1);
  if (prefix === 'xml' || prefix === 'xmlns') return PREFIX_URIS[prefix];
  if (isAttribute && prefix === '') return null;
  const declaration = attributeKey(prefix === '' ? 'xmlns' : `xmlns:${prefix}`);
  for (let id = node; id !== NONE; id = tree.parent(id)) {
    countSteps(1);
    const uri = getAttribute(tree, id, declaration);
    if (uri !== null) return uri || null;
  }
  return null;
}
