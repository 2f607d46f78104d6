// https://www.w3.org/TR/xml/, read into the rows that HTML has. Slips that have one reading are let through, as feeds
// are full of them. Whatever could put a value in the wrong element is an error.
import { InputError } from '../base/errors.ts';
import { checkedLimit, DEFAULT_MAX_NODES, type Limits, tooManyNodes, tooManyOpen } from '../base/limits.ts';
import { isWhitespace } from '../base/whitespace.ts';
import {
  elementHead,
  IN_XML,
  Kind,
  NAME_SHIFT,
  NAME_START,
  NAME_STOP,
  NONE,
  RAW,
  ROOT,
  SPAN,
  START,
  VALUE_START,
  VALUE_STOP,
} from '../tree/layout.ts';
import { Positions } from '../tree/positions.ts';
import { RECENT_XML_NAMES } from '../tree/recent-strings.ts';
import { Source } from '../tree/source.ts';
import { TagNames } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';
import { TreeWriter } from '../tree/writer.ts';
import { XmlNames } from '../tree/xml-names.ts';
import { expandEntities, readDoctype } from './doctype.ts';

const BANG = 0x21;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const SLASH = 0x2f;
const LESS_THAN = 0x3c;
const EQUALS = 0x3d;
const GREATER_THAN = 0x3e;
const QUESTION = 0x3f;
const LOWER_X = 0x78;
const table = (pattern: RegExp) =>
  Uint8Array.from({ length: 256 }, (_, code) => +pattern.test(String.fromCharCode(code)));
const STARTS_NAME = table(/[A-Za-z_:\x80-\xff]/);
const ENDS_NAME = table(/[\t\n\f\r />=]/);
/** HTML that is pasted into a feed leaves these open. */
const MAY_STAY_OPEN = /^(?:br|hr|img|input|li|p|wbr)$/i;
const LONGEST_NOTICES = 8192;
/** Text, or the elements in which PHP and its frameworks print a notice. */
const NOTICES = /^[^<]*(?:$|<(?:b|br|div|font|p|pre)[\s/>])/;
const LONGEST_REASON = 200;
const CDATA_OPENING = '<![cdata[';

export function buildXmlTree(source: Source, limits: Limits): Tree {
  const tree = new XmlParser(source, limits, false).parse();
  return tree instanceof Source ? (new XmlParser(tree, limits, true).parse() as Tree) : tree;
}

class XmlParser {
  private readonly source: Source;
  private readonly writer: TreeWriter;
  private readonly tagNames = new TagNames();
  private readonly names = new XmlNames(this.tagNames);
  private readonly areEntitiesExpanded: boolean;
  /** The innermost open element, and then those around it. */
  private parent = ROOT;
  private readonly ancestors: number[] = [];
  private hasRoot = false;
  /** The attributes of the tag that is being read. */
  private spans = new Int32Array(16 * SPAN);

  constructor(source: Source, { maxNodes = DEFAULT_MAX_NODES }: Limits, areEntitiesExpanded: boolean) {
    this.source = source;
    this.areEntitiesExpanded = areEntitiesExpanded;
    const rows = Math.floor(checkedLimit('maxNodes', maxNodes)) + source.length + 1;
    const open = Math.max(maxNodes, DEFAULT_MAX_NODES);
    this.writer = new TreeWriter(source, { rows, open, exceeded: () => tooManyNodes(maxNodes) });
    this.writer.add(Kind.Document, NONE, 0, source.length, source.length);
  }

  /** Gives a new source instead if the DOCTYPE declares entities: this one, with those written out. */
  parse(): Tree | Source {
    const { source, writer } = this;
    const { codes, length } = source;
    for (let at = this.documentStart(); at < length; ) {
      let open = codes[at] === LESS_THAN ? at : source.find(LESS_THAN, at);
      while (open < length && !this.startsMarkup(open)) open = source.find(LESS_THAN, open + 1);
      if (open > at && this.parent !== ROOT) writer.addText(Kind.Text, this.parent, at, open);
      if (open === length) break;
      const next = codes[open + 1];
      if (next === SLASH) at = this.endTag(open);
      else if (next === QUESTION) at = this.instruction(open);
      else if (next !== BANG) at = this.startTag(open);
      else if (source.spells(open, CDATA_OPENING)) at = this.cdata(open);
      else if (source.spells(open, '<!--')) at = this.comment(open);
      else {
        const doctype = readDoctype(source.view, open) ?? this.fail('this declaration never ends', open);
        if (doctype.entities.size > 0 && !this.areEntitiesExpanded)
          return this.withEntitiesExpanded(open, doctype.stop);
        for (const [element, attribute] of doctype.idAttributes) this.names.idAttributes.set(element, attribute);
        at = doctype.stop;
      }
    }
    if (this.parent !== ROOT) this.fail(`it ends inside <${this.nameOf(this.parent)}>`, length);
    if (!this.hasRoot) this.fail('it has no element', length);
    return writer.finish(this.tagNames, null, false, this.names);
  }

  /** A server's notices may come before the declaration. */
  private documentStart(): number {
    if (this.source.spells(0, '<?xml')) return 0;
    const start = this.source.slice(0, LONGEST_NOTICES);
    const declaration = start.search(/<\?xml\s/);
    return declaration > 0 && NOTICES.test(start.slice(0, declaration)) ? declaration : 0;
  }

  /** Any other "<" is text, as in "1 < 2". */
  private startsMarkup(open: number): boolean {
    const next = this.source.codes[open + 1];
    return STARTS_NAME[next] !== 0 || next === SLASH || next === BANG || next === QUESTION;
  }

  private startTag(open: number): number {
    const { source, writer } = this;
    const { codes } = source;
    const nameStop = this.nameStop(open + 1);
    const name = RECENT_XML_NAMES.get(source, open + 1, nameStop);
    let at = nameStop;
    let count = 0;
    // The prefixes that a tag declares count for its own name, so its attributes are read first.
    for (;;) {
      while (isWhitespace(codes[at]) || codes[at] === SLASH) at++;
      if (codes[at] === GREATER_THAN) break;
      at = this.attribute(at, count);
      count += SPAN;
    }
    if (at >= source.length) this.fail(`it ends inside the tag <${name}>`, source.length);
    if (count > 0) this.bindPrefixes(count);
    const element = writer.addElement(
      elementHead(this.names.intern(name)) | IN_XML,
      this.parent,
      open,
      at,
      this.spans,
      count,
    );
    this.hasRoot = true;
    if (codes[at - 1] === SLASH) {
      writer.close(element, at + 1);
    } else {
      if (this.ancestors.push(this.parent) > writer.limit.open) throw tooManyOpen(writer.limit.open);
      this.parent = element;
    }
    return at + 1;
  }

  /** Notes the attribute that starts at `start` in `spans`, and gives the offset after it. */
  private attribute(start: number, slot: number): number {
    const { source } = this;
    const { codes } = source;
    if (codes[start] === LESS_THAN) this.fail('the tag before this lacks its ">"', start);
    const nameStop = this.nameStop(start + 1);
    let at = nameStop;
    while (isWhitespace(codes[at])) at++;
    if (codes[at] !== EQUALS) return this.note(slot, start, nameStop, nameStop, nameStop);
    do at++;
    while (isWhitespace(codes[at]));
    if (codes[at] === QUOTE || codes[at] === APOSTROPHE) {
      const close = source.find(codes[at], at + 1);
      if (close === source.length) this.fail('this attribute value never ends', at);
      return this.note(slot, start, nameStop, at + 1, close) + 1;
    }
    let stop = at;
    while (!isWhitespace(codes[stop]) && codes[stop] !== GREATER_THAN) stop++;
    const isBeforeSlash = stop > at && codes[stop] === GREATER_THAN && codes[stop - 1] === SLASH;
    return this.note(slot, start, nameStop, at, isBeforeSlash ? stop - 1 : stop);
  }

  private note(slot: number, nameStart: number, nameStop: number, valueStart: number, valueStop: number): number {
    if (slot === this.spans.length) {
      const longer = new Int32Array(2 * slot);
      longer.set(this.spans);
      this.spans = longer;
    }
    const { spans } = this;
    spans[slot + NAME_START] = nameStart;
    spans[slot + NAME_STOP] = nameStop;
    spans[slot + VALUE_START] = valueStart;
    spans[slot + VALUE_STOP] = valueStop;
    return valueStop;
  }

  private bindPrefixes(count: number): void {
    const { source, spans } = this;
    let prefixed: [prefix: string, uri: string][] | undefined;
    for (let slot = 0; slot < count; slot += SPAN) {
      const start = spans[slot + NAME_START];
      if (source.codes[start] !== LOWER_X || !source.spells(start, 'xmlns')) continue;
      const name = source.markup(start, spans[slot + NAME_STOP]);
      const uri = source.attributeValue(spans[slot + VALUE_START], spans[slot + VALUE_STOP]);
      if (name === 'xmlns' && !this.hasRoot) this.names.bind('', uri);
      if (!name.startsWith('xmlns:')) continue;
      prefixed ??= [];
      prefixed.push([`${name.slice('xmlns:'.length)}:`, uri]);
    }
    // After the default, which is to be the first of its namespace.
    if (prefixed) for (const [prefix, uri] of prefixed) this.names.bind(prefix, uri);
  }

  private endTag(open: number): number {
    const { source, writer } = this;
    const { codes } = source;
    let at = open + '</'.length;
    let opening = writer.field(this.parent, START) + '<'.length;
    while (ENDS_NAME[codes[at]] === 0 && codes[at] === codes[opening]) {
      at++;
      opening++;
    }
    const isMatch = this.parent !== ROOT && ENDS_NAME[codes[at]] !== 0 && ENDS_NAME[codes[opening]] !== 0;
    const close = codes[at] === GREATER_THAN ? at : source.find(GREATER_THAN, at);
    if (close >= source.length) this.fail('it ends inside an end tag', source.length);
    if (isMatch || this.closeUpTo(open)) {
      writer.close(this.parent, open);
      writer.setEndTag(this.parent, open, close + 1);
      this.parent = this.ancestors.pop() as number;
    }
    return close + 1;
  }

  /** For an end tag that is not the innermost element's. Gives false if it is to be passed over. */
  private closeUpTo(open: number): boolean {
    const name = this.nameAt(open + '</'.length);
    while (this.parent !== ROOT) {
      const innermost = this.nameOf(this.parent);
      if (innermost === name) return true;
      if (!MAY_STAY_OPEN.test(innermost)) {
        if (MAY_STAY_OPEN.test(name)) return false;
        this.fail(`expected </${innermost}>, but found </${name}>`, open);
      }
      this.writer.close(this.parent, open);
      this.parent = this.ancestors.pop() as number;
    }
    return false;
  }

  private cdata(open: number): number {
    const start = open + CDATA_OPENING.length;
    const close = this.findClosing(']]>', start, 'this CDATA section', open);
    if (close > start && this.parent !== ROOT) this.writer.addText(Kind.Text | RAW, this.parent, start, close);
    return close + ']]>'.length;
  }

  private comment(open: number): number {
    const start = open + '<!--'.length;
    const stop = this.findClosing('-->', start, 'this comment', open) + '-->'.length;
    this.writer.add(Kind.Comment | ('-->'.length << NAME_SHIFT), this.parent, open, stop, start);
    return stop;
  }

  private instruction(open: number): number {
    const close = this.findClosing('?>', open + '<?'.length, 'this instruction', open);
    const stop = close + '?>'.length;
    let data = Math.min(this.nameStop(open + '<?'.length), close);
    if (this.source.slice(open, data) === '<?xml') return stop;
    while (isWhitespace(this.source.codes[data])) data++;
    this.writer.add(Kind.Instruction | ('?>'.length << NAME_SHIFT), this.parent, open, stop, data);
    return stop;
  }

  /** The search is for the mark's first character, which is rarer in pasted HTML than its ">". */
  private findClosing(mark: string, from: number, what: string, open: number): number {
    const { source } = this;
    const { codes } = source;
    const first = mark.charCodeAt(0);
    const last = mark.length - 1;
    for (let at = source.find(first, from); at + last < source.length; at = source.find(first, at + 1)) {
      if (codes[at + last] === GREATER_THAN && codes[at + last - 1] === first) return at;
    }
    return this.fail(`${what} never ends`, open);
  }

  private withEntitiesExpanded(start: number, stop: number): Source {
    const { source } = this;
    // Read again once decoded, as offsets in UTF-8 count bytes.
    const entities = readDoctype(source.markup(start, stop), 0)?.entities ?? new Map();
    const text = source.markup(0, stop) + expandEntities(source.markup(stop, source.length), entities);
    return Source.ofText(text, source.encoding, source.allocate).readAs('xml');
  }

  private nameStop(start: number): number {
    const { codes } = this.source;
    let at = start;
    while (ENDS_NAME[codes[at]] === 0) at++;
    return at;
  }

  private nameAt(start: number): string {
    return this.source.markup(start, this.nameStop(start));
  }

  private nameOf(element: number): string {
    return this.nameAt(this.writer.field(element, START) + '<'.length);
  }

  private fail(reason: string, offset: number): never {
    const positions = new Positions(this.source);
    const { line, column } = positions.locate(positions.textOffset(offset));
    throw new InputError(`broken XML at line ${line}, column ${column}: ${reason.slice(0, LONGEST_REASON)}`);
  }
}
