import { attributeName } from './attributes.ts';
import { adjustElementName, attributeNamespace, NAMESPACE_URIS } from './foreign-names.ts';
import { Kind } from './layout.ts';
import type { Source } from './source.ts';
import type { Tree } from './tree.ts';

export function elementName(tree: Tree, id: number): string {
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
      return elementName(tree, id);
    case Kind.Attribute: {
      const name = attributeName(tree, id);
      return namespaceUri(tree, id) === null ? name : name.slice(name.indexOf(':') + 1);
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
  if (tree.kind(id) === Kind.Element) return NAMESPACE_URIS[tree.namespace(id)];
  if (tree.kind(id) !== Kind.Attribute) return null;
  return attributeNamespace(attributeName(tree, id), tree.namespace(tree.parent(id)));
}
