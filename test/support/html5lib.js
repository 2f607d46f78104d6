// Reads and writes the formats of the html5lib tests.
import fs from 'node:fs';
import path from 'node:path';
import { attributesOf, attributeValue } from '../../src/tree/attributes.ts';
import { Kind, Namespace, ROOT } from '../../src/tree/layout.ts';
import { localName, namespaceUri } from '../../src/tree/names.ts';
import { textContent } from '../../src/tree/text-content.ts';
import { walkContent } from '../../src/tree/walk.ts';

/** The cases of a .dat file, each with an `id` and a property for each of its sections. */
export function readDat(file, encoding = 'utf8') {
  const blocks = fs.readFileSync(file, encoding).split(/^#data\n/m);
  return blocks.slice(1).map((block, index) => {
    const sections = /^#(errors|new-errors|document-fragment|script-on|script-off|document|encoding)\n/m;
    const [data, ...rest] = block.split(sections);
    const one = { id: `${path.basename(file)} #${index + 1}`, data: data.slice(0, -1) };
    for (let i = 0; i < rest.length; i += 2) one[rest[i]] = rest[i + 1].replace(/\n+$/, '');
    return one;
  });
}

const PREFIXES = { [Namespace.Html]: '', [Namespace.Svg]: 'svg ', [Namespace.MathMl]: 'math ' };

/** A tree as indented lines. */
export function dump(tree) {
  const lines = [];
  let depth = 0;
  const write = (text, deeper = 0) => lines.push(`| ${'  '.repeat(depth + deeper)}${text}`);
  const depthOf = (id) => (tree.contentOf(id) === id ? 1 : 2);
  walkContent(tree, ROOT, {
    enter(id) {
      write(describe(tree, id));
      if (tree.kind(id) !== Kind.Element) return false;
      const attributes = [...attributesOf(tree, id)].map(([name, attribute]) => [
        namespaceUri(tree, attribute) && name.includes(':') ? name.replace(':', ' ') : name,
        attributeValue(tree, attribute),
      ]);
      for (const [name, value] of attributes.sort(([a], [b]) => (a < b ? -1 : 1))) write(`${name}="${value}"`, 1);
      if (depthOf(id) === 2) write('content', 1);
      depth += depthOf(id);
      return true;
    },
    leave(id) {
      depth -= depthOf(id);
    },
  });
  return lines.join('\n');
}

function describe(tree, id) {
  const name = localName(tree, id);
  if (tree.kind(id) === Kind.Element) return `<${PREFIXES[tree.namespace(id)]}${name}>`;
  const text = textContent(tree, id);
  if (tree.kind(id) === Kind.Text) return `"${text}"`;
  if (tree.kind(id) === Kind.Comment) return `<!-- ${text} -->`;
  if (tree.kind(id) === Kind.Instruction) return `<?${name}${text && ` ${text}`}?>`;
  const { publicId, systemId } = tree.doctype;
  return `<!DOCTYPE ${name}${publicId || systemId ? ` "${publicId ?? ''}" "${systemId ?? ''}"` : ''}>`;
}
