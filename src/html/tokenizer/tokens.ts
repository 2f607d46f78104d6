import { NAME_START, NAME_STOP, SPAN, VALUE_START, VALUE_STOP } from '../../tree/layout.ts';
import { RECENT_NAMES } from '../../tree/recent-strings.ts';
import type { Source } from '../../tree/source.ts';
import { Tag } from '../../tree/tags.ts';

/** For 4,096 attributes. */
export const USUAL_SPANS = 16_384;
const usualSpans = new Int32Array(USUAL_SPANS);
/** Until a tag outgrows the usual array, V8 takes its address and length for constants. */
const shared = { spans: usualSpans };

/** Lets go of what a huge tag has needed. */
export function useUsualSpans(): void {
  if (shared.spans !== usualSpans) shared.spans = usualSpans;
}

function makeRoomAt(at: number): void {
  if (at < shared.spans.length) return;
  const spans = new Int32Array(shared.spans.length * 2);
  spans.set(shared.spans);
  shared.spans = spans;
}

/** The tag that was read last. A tokenizer has one, and fills it anew for each tag. */
export class TagToken {
  /** `Tag.none` for a name that has no fixed number. */
  tag: number = Tag.none;
  start = 0;
  nameStart = 0;
  nameStop = 0;
  stop = 0;
  selfClosing = false;
  /** How much of `spans` is in use. */
  spansLength = 0;

  /** The attributes, repeated names included. All tokens share the array, so it holds only until any tag is read. */
  get spans(): Int32Array {
    return shared.spans;
  }

  begin(tag: number, nameStart: number, nameStop: number): void {
    this.tag = tag;
    this.nameStart = nameStart;
    this.nameStop = nameStop;
    this.spansLength = 0;
    this.selfClosing = false;
  }

  addAttribute(nameStart: number, nameStop: number, valueStart: number, valueStop: number): void {
    const at = this.spansLength;
    // Once any buffer has been detached, as Wasm does, reading an array's length takes longer than the rest.
    if (at >= USUAL_SPANS) makeRoomAt(at);
    const { spans } = shared;
    spans[(at + NAME_START) | 0] = nameStart;
    spans[(at + NAME_STOP) | 0] = nameStop;
    spans[(at + VALUE_START) | 0] = valueStart;
    spans[(at + VALUE_STOP) | 0] = valueStop;
    this.spansLength = (at + SPAN) | 0;
  }

  name(source: Source): string {
    return this.tag === Tag.none ? RECENT_NAMES.get(source, this.nameStart, this.nameStop) : Tag[this.tag];
  }

  /** The value of the attribute with this lower-case ASCII name, or `null`. */
  attribute(source: Source, name: string): string | null {
    const { spans } = this;
    for (let at = 0; at < this.spansLength; at += SPAN) {
      const start = spans[at + NAME_START];
      if (spans[at + NAME_STOP] - start === name.length && source.spells(start, name)) {
        return source.attributeValue(spans[at + VALUE_START], spans[at + VALUE_STOP]);
      }
    }
    return null;
  }
}

/** What the tokenizer takes the coming input for. Start tags change it, through their sink. */
export enum Content {
  Data,
  /** Text with character references, up to one end tag: <title>, <textarea>. */
  EscapableText,
  RawText,
  Script,
  /** In a script, after "<!--". */
  ScriptEscaped,
  /** In a script, after "<!--" and "<script>". */
  ScriptDoubleEscaped,
  Plaintext,
  Cdata,
}

/** How the content of an HTML element is read. */
export function contentOf(tag: number): Content {
  switch (tag) {
    case Tag.title:
    case Tag.textarea:
      return Content.EscapableText;
    case Tag.iframe:
    case Tag.noembed:
    case Tag.noframes:
    case Tag.style:
    case Tag.xmp:
      return Content.RawText;
    case Tag.script:
      return Content.Script;
    case Tag.plaintext:
      return Content.Plaintext;
    default:
      return Content.Data;
  }
}

/** Receives tokens as ranges of the source. Nothing in them is decoded. */
export interface TokenSink {
  text(start: number, stop: number, content: Content): void;
  startTag(token: TagToken): void;
  endTag(token: TagToken): void;
  comment(start: number, stop: number, dataStart: number, dataStop: number): void;
  instruction(start: number, stop: number, dataStart: number, dataStop: number): void;
  doctype(start: number, stop: number): void;
  /** Markup that makes no token: "</>", or a tag or instruction that the end of the input cuts short. */
  dropped(start: number, stop: number): void;
  /** The tag that the next end tag probably has, which is quicker to confirm than to read. */
  likelyEndTag?(): number;
  /** Whether "<![CDATA[" opens a section here, as it does in SVG and MathML. */
  allowsCdata(): boolean;
}
