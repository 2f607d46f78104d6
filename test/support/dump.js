// Imports nothing, so that it runs on any build of the library and in a browser.
const PREFIXES = { 'http://www.w3.org/2000/svg': 'svg ', 'http://www.w3.org/1998/Math/MathML': 'math ' };

/** A document as the indented lines of the html5lib tests. */
export function dump(document) {
  const lines = [];
  const write = (text, depth) => lines.push(`| ${'  '.repeat(depth)}${text}`);
  function add(node, depth) {
    write(describe(node), depth);
    if (node.type !== 'element') return;
    const attributes = node.xpath('@*').map((one) => [nameOf(one), one.textContent]);
    for (const [name, value] of attributes.sort(([a], [b]) => (a < b ? -1 : 1))) write(`${name}="${value}"`, depth + 1);
    if (node.content) write('content', depth + 1);
    for (const child of (node.content ?? node).childNodes) add(child, depth + (node.content ? 2 : 1));
  }
  for (const child of document.childNodes) add(child, 0);
  return lines.join('\n');
}

function nameOf(attribute) {
  const name = attribute.evaluate('name()');
  return attribute.namespace ? name.replace(':', ' ') : name;
}

function describe(node) {
  const { type, name } = node;
  if (type === 'element') return `<${PREFIXES[node.namespace] ?? ''}${name}>`;
  const text = node.textContent;
  if (type === 'text') return `"${text}"`;
  if (type === 'comment') return `<!-- ${text} -->`;
  if (type === 'instruction') return `<?${name}${text && ` ${text}`}?>`;
  const { publicId, systemId } = node.tree.doctype;
  return `<!DOCTYPE ${name}${publicId || systemId ? ` "${publicId ?? ''}" "${systemId ?? ''}"` : ''}>`;
}

/** The tree of a page as a string and as bytes. With a `context`, it is a fragment. */
export function dumpBothWays({ parse, parseFragment }, html, context) {
  const read = context === undefined ? parse : parseFragment;
  return [html, new TextEncoder().encode(html)].map((markup) => dump(read(markup, { context, encoding: 'utf-8' })));
}
