// https://html.spec.whatwg.org/multipage/parsing.html#tokenization
//
// The standard moves through states one character at a time. Here a whole token is read at once, and
// one that a chunk cuts short is read again with the next chunk. So all that lasts between chunks is
// the kind of content.
import { Char, isLetter } from './characters.ts';
import { readBogusComment, readDeclaration, readInstruction } from './declarations.ts';
import type { Input } from './input.ts';
import { readTag, UNFINISHED } from './tags.ts';
import { TextContent } from './text-content.ts';
import { Content, TagToken, type TokenSink } from './tokens.ts';

const CDATA_OPENING = '<![CDATA[';
const CDATA_CLOSING = ']]>';
/** What may be only the first part of a character reference, a CRLF or a surrogate pair. */
const UNSETTLED_TAIL = /(?:&#?\w*|\r|[\ud800-\udbff])$/y;

export class Tokenizer {
  readonly token = new TagToken();
  private readonly sink: TokenSink;
  private readonly state = new TextContent();
  private view = '';
  private codes: Uint8Array = new Uint8Array(0);
  private isLast = false;

  constructor(sink: TokenSink) {
    this.sink = sink;
  }

  get content(): Content {
    return this.state.content;
  }

  /** Reads what follows as `content`, up to the end tag with this lower-case name. */
  expect(content: Content, endTagName: string): void {
    this.state.content = content;
    this.state.endTagName = endTagName;
  }

  /**
   * Tokenizes a chunk and returns how much of it was used. Unless it is the last, the caller puts
   * the rest in front of the next one.
   */
  write({ source, codes }: Input, isLast: boolean): number {
    this.view = source.view;
    this.codes = codes;
    this.isLast = isLast;
    const lastClose = source.view.lastIndexOf('>');
    let at = 0;
    for (;;) {
      const inData = this.state.content === Content.Data;
      at = inData ? this.readData(at, lastClose) : this.readOtherContent(at);
      // A reader comes back either because the kind of content has changed or because it can read no further.
      if (inData === (this.state.content === Content.Data)) return at;
    }
  }

  private readData(from: number, lastClose: number): number {
    const { view, codes, sink, token, state } = this;
    const lastOpening = codes.length - '<a'.length;
    let textStart = from;
    let at = from;
    while (at <= lastOpening) {
      if (codes[at] !== Char.LessThan) {
        at = view.indexOf('<', at);
        if (at < 0 || at > lastOpening) break;
      }
      const next = codes[at + 1];
      const isStartTag = isLetter(next);
      if (!isStartTag && !(next === Char.Slash ? at < lastOpening : next === Char.Bang || next === Char.Question)) {
        at++;
        continue;
      }
      if (textStart < at) sink.text(textStart, at, Content.Data);

      let stop: number;
      if (isStartTag || (next === Char.Slash && isLetter(codes[at + 2]))) {
        token.start = at;
        stop = readTag(token, view, codes, isStartTag ? at + 1 : at + 2, lastClose);
        if (stop === UNFINISHED) return this.leaveUnfinished(at);
        if (isStartTag) sink.startTag(token);
        else sink.endTag(token);
      } else {
        stop = this.readOtherMarkup(at);
        if (stop === UNFINISHED) return this.leaveUnfinished(at);
      }
      if (state.content !== Content.Data) return stop;
      textStart = at = stop;
    }
    const opening = view.endsWith('<') ? '<' : view.endsWith('</') ? '</' : '';
    return this.readRest(textStart, codes.length - opening.length, Content.Data);
  }

  private readOtherMarkup(start: number): number {
    const { view, codes, sink, isLast } = this;
    if (codes[start + 1] === Char.Question) return readInstruction(sink, view, start, isLast);
    if (codes[start + 1] === Char.Slash) {
      if (codes[start + 2] !== Char.GreaterThan)
        return readBogusComment(sink, view, start, start + '</'.length, isLast);
      sink.dropped(start, start + '</>'.length);
      return start + '</>'.length;
    }
    if (!view.startsWith(CDATA_OPENING, start) || !sink.allowsCdata())
      return readDeclaration(sink, view, start, isLast);
    this.expect(Content.Cdata, '');
    return start + CDATA_OPENING.length;
  }

  private readOtherContent(start: number): number {
    const { view, state } = this;
    const { content } = state;
    if (content === Content.Plaintext) return this.readRest(start, view.length, content);
    const isCdata = content === Content.Cdata;
    const stop = isCdata ? view.indexOf(CDATA_CLOSING, start) : state.findEndTag(view, this.codes, start);
    if (stop === UNFINISHED) {
      // The last characters may be the beginning of the closing mark.
      const settled = view.length - '</'.length - state.endTagName.length;
      return this.readRest(start, isCdata ? settled : Math.max(settled, state.searchedTo), content);
    }
    if (start < stop) this.sink.text(start, stop, content);
    state.content = Content.Data;
    return isCdata ? stop + CDATA_CLOSING.length : stop;
  }

  /** Gives the text at the end of a chunk: all of it if no more comes, else as much before `settled` as is certain. */
  private readRest(start: number, settled: number, content: Content): number {
    const stop = this.isLast ? this.view.length : withoutUnsettledTail(this.view, start, settled, content);
    if (stop <= start) return start;
    this.sink.text(start, stop, content);
    return stop;
  }

  private leaveUnfinished(start: number): number {
    if (!this.isLast) return start;
    this.sink.dropped(start, this.view.length);
    return this.view.length;
  }
}

function withoutUnsettledTail(view: string, start: number, stop: number, content: Content): number {
  const text = view.slice(start, Math.max(start, stop));
  const hasReferences = content === Content.Data || content === Content.EscapableText;
  for (const tailStart of [hasReferences ? text.lastIndexOf('&') : -1, text.length - 1]) {
    UNSETTLED_TAIL.lastIndex = tailStart;
    if (tailStart >= 0 && UNSETTLED_TAIL.test(text)) return start + tailStart;
  }
  return stop;
}
