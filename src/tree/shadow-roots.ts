// https://html.spec.whatwg.org/multipage/scripting.html#attr-template-shadowrootmode
import { AttributeKey, getAttribute } from './attributes.ts';
import { Kind, NONE } from './layout.ts';
import { flagsOf, Tag, tagTable } from './tags.ts';
import type { Tree } from './tree.ts';
import { childrenOf } from './walk.ts';

const [MODE, NAME, SLOT] = ['shadowrootmode', 'name', 'slot'].map((name) => new AttributeKey(name));
const HOSTS = tagTable([
  1,
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span',
]);

/** Gives each host of a declarative shadow root that root's children, and each slot the nodes that are assigned to it. */
export function attachShadowRoots(tree: Tree, shown: Map<number, number[]>): void {
  for (const [template, root] of tree.templateContents) {
    const host = tree.parent(template);
    if (shown.has(host) || !/^(?:open|closed)$/i.test(getAttribute(tree, template, MODE) ?? '')) continue;
    if (!canHost(tree, host)) continue;
    shown.set(host, childrenOf(tree, root));
    const unassigned = bySlotName(tree, host, template);
    for (let id = root; id < tree.end(root); id++) {
      if (tree.htmlTag(id) !== Tag.slot) continue;
      const name = getAttribute(tree, id, NAME) ?? '';
      const assigned = unassigned.get(name);
      if (assigned !== undefined) shown.set(id, assigned);
      unassigned.delete(name);
    }
  }
}

function canHost(tree: Tree, element: number): boolean {
  const tag = tree.htmlTag(element);
  return tag !== Tag.none && (flagsOf(HOSTS, tag) !== 0 || tree.tagNames.nameOf(tag).includes('-'));
}

function bySlotName(tree: Tree, host: number, template: number): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (let id = tree.firstChild(host); id !== NONE; id = tree.nextSibling(id)) {
    if (id === template || tree.kind(id) === Kind.Comment) continue;
    const name = getAttribute(tree, id, SLOT) ?? '';
    const group = groups.get(name);
    if (group === undefined) groups.set(name, [id]);
    else group.push(id);
  }
  return groups;
}
