// Where a job needs no tree, it is written with callbacks, which is the quickest way to use any of the peers.
import { DomUtils, Parser, parseDocument } from 'htmlparser2';
import { absolute, oneLine } from './common.js';

const UNSEEN = new Set(['script', 'style', 'template', 'title']);
const BLOCKS = new Set('blockquote br div h1 h2 h3 h4 li p pre td th tr'.split(' '));

export function links(html) {
  const found = [];
  let link;
  new Parser({
    onopentag(name, { href, rel = '' }) {
      if (name !== 'a' || href === undefined) return;
      link = { url: absolute(href), href, text: '', rel };
      found.push(link);
    },
    ontext(piece) {
      if (link) link.text += piece;
    },
    onclosetag(name) {
      if (name !== 'a' || !link) return;
      link.text = oneLine(link.text);
      link = undefined;
    },
  }).end(html);
  return found;
}

export function text(html) {
  const lines = [];
  let line = '';
  let unseen = 0;
  const endLine = () => {
    const words = oneLine(line);
    if (words !== '') lines.push(words);
    line = '';
  };
  const onTag = (step) => (name) => {
    if (UNSEEN.has(name)) unseen += step;
    else if (BLOCKS.has(name)) endLine();
  };
  new Parser({
    onopentagname: onTag(1),
    onclosetag: onTag(-1),
    ontext(piece) {
      if (unseen === 0) line += piece;
    },
    onend: endLine,
  }).end(html);
  return lines.join('\n');
}

export function outerHTML(html) {
  return DomUtils.getOuterHTML(parseDocument(html), { encodeEntities: 'utf8' });
}

export function xml(html) {
  return DomUtils.getOuterHTML(parseDocument(html), { xmlMode: true, encodeEntities: 'utf8' });
}

/** Counts start tags, attributes and characters of text. */
export function events(html) {
  let count = 0;
  new Parser({
    onopentag(_, attributes) {
      count += 1 + Object.keys(attributes).length;
    },
    ontext(piece) {
      count += piece.length;
    },
  }).end(html);
  return count;
}
