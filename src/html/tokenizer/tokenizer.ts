// https://html.spec.whatwg.org/multipage/parsing.html#tokenization
//
// The standard moves through states one character at a time. Here a whole token is read at once, and
// one that a chunk cuts short is read again with the next chunk. So all that lasts between chunks is
// the kind of content.
import { indexOfText } from '#platform';
import type { Source } from '../../tree/source.ts';
import { Tag } from '../../tree/tags.ts';
import { Char, isLetter } from './characters.ts';
import { readBogusComment, readDeclaration, readInstruction } from './declarations.ts';
import { readLikelyEndTag } from './likely-end-tag.ts';
import { readTag, UNFINISHED } from './tags.ts';
import { TextContent } from './text-content.ts';
import { Content, TagToken, type TokenSink, useUsualSpans } from './tokens.ts';

const CDATA_OPENING = '<![CDATA[';
const CDATA_CLOSING = ']]>';
/** What may be only the first part of a character reference, a CRLF or a surrogate pair. */
const UNSETTLED_TAIL = /(?:&#?\w*|\r|[\ud800-\udbff])$/y;

export class Tokenizer {
  readonly token = new TagToken();
  /** In text of the kind `Content.Data`. */
  hasMetNul = false;
  private readonly sink: TokenSink;
  private readonly state = new TextContent();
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
  write(source: Source, isLast: boolean): number {
    this.isLast = isLast;
    try {
      return this.readTokens(source);
    } finally {
      useUsualSpans();
    }
  }

  private readTokens(source: Source): number {
    const { sink, token, state } = this;
    const { codes, words, length } = source;
    let textStart = 0;
    for (let at = 0; ; ) {
      if (state.content !== Content.Data) {
        textStart = at = this.readOtherContent(source, at) | 0;
        // It comes back either at the end of that content or where it can read no further.
        if (this.content !== Content.Data) return at;
      }
      let pair = words.getUint16(at, true);
      if ((pair & 0xff) !== Char.LessThan) {
        at = source.findInText(at);
        if (at === length) break;
        pair = words.getUint16(at, true);
        if ((pair & 0xff) === Char.Nul) {
          this.hasMetNul = true;
          at = source.find(Char.LessThan, at);
          continue;
        }
      }
      const next = pair >> 8;
      const isStartTag = isLetter(next);
      if (!isStartTag && !(next === Char.Slash ? at + 2 < length : next === Char.Bang || next === Char.Question)) {
        at++;
        continue;
      }
      if (textStart < at) sink.text(textStart, at, Content.Data);

      let stop: number;
      token.start = at;
      if (next === Char.Slash && readLikelyEndTag(token, source, at, sink.likelyEndTag?.() ?? Tag.none)) {
        stop = token.stop;
        sink.endTag(token);
      } else if (isStartTag || (next === Char.Slash && isLetter(codes[at + 2]))) {
        stop = readTag(token, source, isStartTag ? at + 1 : at + 2);
        if (stop === UNFINISHED) return this.leaveUnfinished(source, at);
        if (isStartTag) sink.startTag(token);
        else sink.endTag(token);
      } else {
        stop = this.readOtherMarkup(source, at);
        if (stop === UNFINISHED) return this.leaveUnfinished(source, at);
      }
      textStart = at = stop | 0;
    }
    return this.readRest(source, textStart, length, Content.Data);
  }

  private readOtherMarkup(source: Source, start: number): number {
    const { sink, isLast } = this;
    const { codes } = source;
    if (codes[start + 1] === Char.Question) return readInstruction(sink, source, start, isLast);
    if (codes[start + 1] === Char.Slash) {
      if (codes[start + 2] !== Char.GreaterThan)
        return readBogusComment(sink, source, start, start + '</'.length, isLast);
      sink.dropped(start, start + '</>'.length);
      return start + '</>'.length;
    }
    const dataStart = start + CDATA_OPENING.length;
    if (!sink.allowsCdata() || source.slice(start, dataStart) !== CDATA_OPENING)
      return readDeclaration(sink, source, start, isLast);
    this.expect(Content.Cdata, '');
    return dataStart;
  }

  private readOtherContent(source: Source, start: number): number {
    const { state } = this;
    const { content } = state;
    if (content === Content.Plaintext) return this.readRest(source, start, source.length, content);
    const isCdata = content === Content.Cdata;
    const stop = isCdata
      ? indexOfText(source.codes.subarray(0, source.length), CDATA_CLOSING, start)
      : state.findEndTag(source, start);
    if (stop === UNFINISHED) {
      // The last characters may be the beginning of the closing mark.
      const settled = source.length - '</'.length - state.endTagName.length;
      return this.readRest(source, start, isCdata ? settled : Math.max(settled, state.searchedTo), content);
    }
    if (start < stop) this.sink.text(start, stop, content);
    state.content = Content.Data;
    return isCdata ? stop + CDATA_CLOSING.length : stop;
  }

  /** Gives the text at the end of a chunk: all of it if no more comes, else as much before `settled` as is certain. */
  private readRest(source: Source, start: number, settled: number, content: Content): number {
    const stop = this.isLast
      ? source.length
      : start + certainLength(source.slice(start, Math.max(start, settled)), content);
    if (start < stop) this.sink.text(start, stop, content);
    return stop;
  }

  private leaveUnfinished({ length }: Source, start: number): number {
    if (!this.isLast) return start;
    this.sink.dropped(start, length);
    return length;
  }
}

/** How much of a text means the same whatever follows it. */
function certainLength(text: string, content: Content): number {
  if (content === Content.Data && (text.endsWith('<') || text.endsWith('</'))) return text.lastIndexOf('<');
  const hasReferences = content === Content.Data || content === Content.EscapableText;
  for (const tailStart of [hasReferences ? text.lastIndexOf('&') : -1, text.length - 1]) {
    UNSETTLED_TAIL.lastIndex = tailStart;
    if (tailStart >= 0 && UNSETTLED_TAIL.test(text)) return tailStart;
  }
  return text.length;
}
