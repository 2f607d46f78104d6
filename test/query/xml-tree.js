import { parseDocument } from 'htmlparser2';
import { attributeHead, END, elementHead, Kind, Namespace, NONE, RAW, ROW } from '../../src/tree/layout.ts';

export const readXml = (xml) => parseDocument(xml, { xmlMode: true });

/** A document of this build that holds these XML nodes. Its elements count as SVG, where `xml:lang` has its XML meaning. */
export function xmlDocument({ Document, parse }, nodes) {
  const { tree } = parse('');
  const [Tree, Source, TagNames] = [tree, tree.source, tree.tagNames].map((part) => part.constructor);
  const rows = [Kind.Document, NONE, 0, 0, 0, 0];
  const tagNames = new TagNames();
  let view = '';
  const addRow = (head, parent, before, value) => {
    const id = rows.length / ROW;
    rows.push(
      head,
      parent,
      id + 1,
      view.length,
      view.length + before.length + value.length,
      view.length + before.length,
    );
    view += before + value;
    return id;
  };
  const add = (node, parent) => {
    if (node.type === 'text') addRow(Kind.Text | RAW, parent, '', node.data);
    else if (node.type === 'cdata') add(node.children[0], parent);
    else if (node.type === 'comment') addRow(Kind.Comment, parent, '', node.data);
    else if (node.type === 'directive') addRow(Kind.Instruction, parent, `<${node.name} `, instructionData(node));
    else addElement(node, parent);
  };
  const addElement = (node, parent) => {
    const id = addRow(elementHead(tagNames.intern(node.name.toLowerCase())) | Namespace.Svg, parent, '', '');
    for (const [name, value] of Object.entries(node.attribs)) {
      addRow(attributeHead(name.length, name.charCodeAt(0)), id, `${name}=`, value.replaceAll('&', '&amp;'));
    }
    for (const child of node.children) add(child, id);
    rows[id * ROW + END] = rows.length / ROW;
  };
  const isProlog = (node) => node.type === 'text' || /^(\?xml$|!)/.test(node.name ?? '');
  for (const node of nodes) if (!isProlog(node)) add(node, 0);
  rows[END] = rows.length / ROW;
  const unused = { literals: new Map(), templateContents: new Map(), doctype: null, quirks: false };
  return new Document(new Tree({ rows: Int32Array.from(rows), source: Source.ofText(view), tagNames, ...unused }), {});
}

const instructionData = (node) => node.data.slice(node.name.length).replace(/^\s+|\?$/g, '');
