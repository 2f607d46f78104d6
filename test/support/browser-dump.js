/** Runs in a browser: parses each `[html, context]` and writes the tree as `dump` in dump.js does. */
export function dumpInBrowser(cases) {
  const prefixes = { 'http://www.w3.org/2000/svg': 'svg ', 'http://www.w3.org/1998/Math/MathML': 'math ' };
  const parse = (html) => new DOMParser().parseFromString(html, 'text/html');

  function lines(node, depth) {
    const line = (text, deeper = 0) => `| ${'  '.repeat(depth + deeper)}${text}`;
    if (node instanceof Text) return [line(`"${node.data}"`)];
    if (node instanceof Comment) return [line(`<!-- ${node.data} -->`)];
    if (node instanceof ProcessingInstruction) return [line(`<?${node.target}${node.data && ` ${node.data}`}?>`)];
    if (node instanceof DocumentType) {
      return [
        line(
          `<!DOCTYPE ${node.name}${node.publicId || node.systemId ? ` "${node.publicId}" "${node.systemId}"` : ''}>`,
        ),
      ];
    }
    const attributes = [...node.attributes].map((one) => [
      one.prefix ? `${one.prefix} ${one.localName}` : one.name,
      one.value,
    ]);
    return [
      line(`<${prefixes[node.namespaceURI] ?? ''}${node.localName}>`),
      ...attributes.sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, value]) => line(`${name}="${value}"`, 1)),
      ...(node instanceof HTMLTemplateElement
        ? [line('content', 1), ...content(node, depth + 2)]
        : content(node, depth + 1)),
    ];
  }
  const content = (node, depth) =>
    [...(node instanceof HTMLTemplateElement ? node.content : node).childNodes].flatMap((child) => lines(child, depth));

  return JSON.stringify(
    cases.map(([html, context]) => {
      if (!context) return content(parse(html), 0).join('\n');
      const holder = parse('<!DOCTYPE html>').createElement(context);
      holder.innerHTML = html;
      return content(holder, 0).join('\n');
    }),
  );
}
