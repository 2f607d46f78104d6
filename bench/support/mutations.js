// Seeded redesigns of a page. The page is edited as parse5's tree, so which element became which is known.
import { parse, serialize } from 'parse5';

const HTML = 'http://www.w3.org/1999/xhtml';
export const MARK = 'data-origin';
const SWAPS = {
  div: ['section', 'article'],
  section: ['div'],
  article: ['div', 'section'],
  p: ['div'],
  span: ['b', 'em', 'small'],
  strong: ['span', 'b'],
  b: ['strong', 'span'],
  small: ['span'],
  h1: ['h2', 'div'],
  h2: ['h3', 'div'],
  h3: ['h2', 'h4', 'div'],
  h4: ['h3', 'div'],
  ul: ['ol', 'div'],
  li: ['div'],
};
const NO_WRAPPER = /^(?:html|head|body|tr|td|th|tbody|thead|tfoot|caption|col|colgroup|option|optgroup|li|dd|dt)$/;
const NEW_NAMES = 'box unit panel tile slot block part area zone cell module piece frame'.split(' ');

export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const shuffled = (items) =>
    items
      .map((item) => [next(), item])
      .sort((a, b) => a[0] - b[0])
      .map(([, item]) => item);
  return { next, shuffled, pick: (items) => items[Math.floor(next() * items.length)] };
}

/** The same answer for the same key, as a template gives all its copies. */
function consistent(make) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, make(key))).get(key);
}

function below(root) {
  const nodes = [root];
  for (const node of nodes) for (const child of node.childNodes ?? []) nodes.push(child);
  return nodes;
}

const attribute = (element, name) => element.attrs.find((one) => one.name === name);
const kindOf = (element) => `${element.tagName}.${attribute(element, 'class')?.value ?? ''}`;
const isText = (node) =>
  node.nodeName === '#text' && node.value.trim() && !/^(?:script|style|noscript)$/.test(node.parentNode.tagName);

export class MutablePage {
  constructor(html, random) {
    this.root = parse(html, { scriptingEnabled: false });
    this.random = random;
    this.byNumber = below(this.root).filter((node) => node.tagName);
    for (const [number, element] of this.byNumber.entries()) element.attrs.push({ name: MARK, value: `${number}` });
    this.kinds = new Map(
      this.byNumber.map((element) => [
        element,
        `${element.parentNode.tagName ? kindOf(element.parentNode) : ''}>${kindOf(element)}`,
      ]),
    );
  }

  /** With each element's number in an attribute. */
  get marked() {
    return serialize(this.root, { scriptingEnabled: false });
  }

  get elements() {
    const body = this.byNumber.find((element) => element.tagName === 'body') ?? this.root;
    return below(body).filter((node) => node.namespaceURI === HTML && this.kinds.has(node));
  }

  /** `share` is that of the names that change. */
  renameClasses(share) {
    const { next, pick } = this.random;
    const hash = () => next().toString(36).slice(2, 8);
    const rename = pick([
      () => `css-${hash()}`,
      () => `_${hash()}`,
      () => `${pick(NEW_NAMES)}-${pick(NEW_NAMES)}-${pick(NEW_NAMES)}`,
      (name) => `${name.replace(/-/g, '_')}__${hash()}`,
    ]);
    share ??= pick([0.6, 1, 1]);
    const renamed = consistent((name) => (next() < share ? rename(name) : name));
    for (const { attrs } of this.elements) {
      for (const one of attrs) if (/^(?:class|id)$/.test(one.name)) one.value = one.value.replace(/\S+/g, renamed);
    }
  }

  addWrappers() {
    const isWrapped = consistent(() => this.random.next() < 0.25);
    for (const element of this.elements) {
      if (NO_WRAPPER.test(element.tagName) || !isWrapped(this.kinds.get(element))) continue;
      const tagName = /^(?:a|span|b|i|em|strong|small|img|time|br|label|input)$/.test(element.tagName) ? 'span' : 'div';
      const { parentNode } = element;
      const wrapper = {
        nodeName: tagName,
        tagName,
        namespaceURI: HTML,
        attrs: [{ name: 'class', value: 'layer' }],
        childNodes: [element],
        parentNode,
      };
      parentNode.childNodes[parentNode.childNodes.indexOf(element)] = wrapper;
      element.parentNode = wrapper;
    }
  }

  swapTags() {
    const { next, pick } = this.random;
    const choice = consistent(() => (next() < 0.4 ? next() : -1));
    const salt = pick([0, 1, 2]);
    for (const element of this.elements) {
      const [options, chosen] = [SWAPS[element.tagName], choice(this.kinds.get(element))];
      if (options && chosen >= 0)
        element.tagName = element.nodeName = options[(Math.floor(chosen * 6) + salt) % options.length];
    }
  }

  /** Siblings of different kinds change places. Those of one kind, such as a row's cells, keep their order. */
  reorderSiblings() {
    const { next } = this.random;
    const [isReordered, place] = [consistent(() => next() < 0.35), consistent(next)];
    for (const parent of this.elements) {
      if (
        /^(?:table|tr|dl|select)$/.test(parent.tagName) ||
        parent.childNodes.some(isText) ||
        !isReordered(this.kinds.get(parent))
      )
        continue;
      const placeOf = (child) =>
        child.tagName ? place(this.kinds.get(child) ?? this.kinds.get(child.childNodes[0])) : 2;
      parent.childNodes.sort((one, other) => placeOf(one) - placeOf(other));
    }
  }

  /** New text in these elements, in the copies of their text, and in a fifth of all others. */
  changeValues(numbers) {
    const { next, pick } = this.random;
    const texts = below(this.root).filter(isText);
    const words = texts.flatMap((node) => node.value.match(/\p{L}{3,}/gu) ?? []);
    const changed = consistent((text) =>
      text.replace(/\p{L}{3,}|\d/gu, (piece) => (/\d/.test(piece) ? pick([...'123456789']) : pick(words))),
    );
    const targets = new Set(
      numbers.flatMap((number) => below(this.byNumber[number]).filter(isText)).map((node) => node.value.trim()),
    );
    const isChanged = consistent((text) => targets.has(text) || next() < 0.2);
    for (const node of texts)
      if (isChanged(node.value.trim())) node.value = node.value.replace(node.value.trim(), changed);
  }

  /** Shuffles the records that are siblings, and drops up to a third. Each takes along the siblings that hold its fields. */
  changeRecords(origins) {
    const records = new Set(origins.map(({ record }) => this.byNumber[record]));
    const runs = origins.map(({ record, fields }) => {
      const values = Object.values(fields).map((number) => this.byNumber[number]);
      return runOf(this.byNumber[record], records, values);
    });
    const { parentNode } = runs[0][0];
    const slots = runs.filter(([record]) => record.parentNode === parentNode);
    const moved = new Map(this.random.shuffled(slots).map((run, index) => [slots[index][0], run]));
    const inRuns = new Set(slots.flat());
    parentNode.childNodes = parentNode.childNodes.flatMap((node) => moved.get(node) ?? (inRuns.has(node) ? [] : node));
    const dropped = this.random.shuffled(runs).slice(0, Math.floor((this.random.next() * runs.length) / 3));
    dropped.flat().forEach(detach);
  }

  remove(numbers) {
    for (const number of numbers) detach(this.byNumber[number]);
  }
}

function detach(node) {
  node.parentNode.childNodes = node.parentNode.childNodes.filter((child) => child !== node);
}

/** A record and its next siblings, up to the last one before the next record that holds one of its values. */
function runOf(record, records, values) {
  const siblings = record.parentNode.childNodes;
  const run = [record];
  for (let at = siblings.indexOf(record) + 1; at < siblings.length && !records.has(siblings[at]); at++)
    run.push(siblings[at]);
  const holdsValue = (node) => node === record || below(node).some((one) => values.includes(one));
  return run.slice(0, run.findLastIndex(holdsValue) + 1);
}

export function unmarked(html) {
  return html.replace(new RegExp(` ${MARK}="\\d+"`, 'g'), '');
}
