import { LimitError } from '../../base/errors.ts';
import { SHORTEST_SLICE } from '../../base/strings.ts';
import { adjustAttributeName, adjustElementName } from '../../tree/foreign-names.ts';
import { NAME_START, NAME_STOP, Namespace, SPAN, VALUE_START, VALUE_STOP } from '../../tree/layout.ts';
import { instructionTarget } from '../../tree/names.ts';
import { RECENT_NAMES } from '../../tree/recent-strings.ts';
import type { Source } from '../../tree/source.ts';
import { type Doctype, IDLE_TREE } from '../../tree/tree.ts';
import { readDoctype } from '../tokenizer/doctype.ts';
import { Tokenizer } from '../tokenizer/tokenizer.ts';
import { Content, contentOf, type TagToken, type TokenSink } from '../tokenizer/tokens.ts';
import { NamespaceTracker } from './namespaces.ts';

/** One token of a page, as it was written: no tag is implied, dropped or moved. */
export type HtmlEvent =
  | { type: 'start'; name: string; attrs: Record<string, string>; selfClosing: boolean }
  | { type: 'end'; name: string }
  | { type: 'text'; text: string }
  | { type: 'comment'; text: string }
  | { type: 'instruction'; name: string; text: string }
  | ({ type: 'doctype' } & Doctype);

/** A longer text comes as several events, cut at places that do not depend on the chunks. */
const LONGEST_TEXT = 64 * 1024;

/** Decodes tokens into events. */
export class EventSink implements TokenSink {
  readonly tokenizer = new Tokenizer(this);
  /** The chunk that is being tokenized. */
  source = IDLE_TREE.source;
  readonly longestToken: number;
  private readonly emit: (event: HtmlEvent) => void;
  private readonly namespaces = new NamespaceTracker();
  private heldText = '';

  constructor(emit: (event: HtmlEvent) => void, longestToken: number) {
    this.emit = emit;
    this.longestToken = longestToken;
  }

  checkTokenLength(length: number): void {
    if (length <= this.longestToken) return;
    throw new LimitError(
      `a tag or comment is over the limit of ${this.longestToken} characters; raise it with \`maxPageBytes\``,
    );
  }

  text(start: number, stop: number, content: Content): void {
    const { source } = this;
    if (content > Content.EscapableText) this.heldText += source.rawText(start, stop);
    else this.heldText += shortPlain(source, start, stop) ?? source.text(start, stop);
    while (this.heldText.length > LONGEST_TEXT) {
      const endsInsidePair = (this.heldText.codePointAt(LONGEST_TEXT - 1) as number) > 0xffff;
      const text = this.heldText.slice(0, endsInsidePair ? LONGEST_TEXT - 1 : LONGEST_TEXT);
      this.heldText = this.heldText.slice(text.length);
      this.emit({ type: 'text', text });
    }
  }

  startTag(token: TagToken): void {
    this.checkTokenLength(token.stop - token.start);
    const { source } = this;
    const name = token.name(source);
    const namespace = this.namespaces.start(token, name, source);
    if (namespace === Namespace.Html) this.tokenizer.expect(contentOf(token.tag), name);
    const attrs = decodedAttributes(token, source, namespace);
    this.send({ type: 'start', name: adjustElementName(name, namespace), attrs, selfClosing: token.selfClosing });
  }

  endTag(token: TagToken): void {
    this.checkTokenLength(token.stop - token.start);
    const name = token.name(this.source);
    this.send({ type: 'end', name: adjustElementName(name, this.namespaces.end(token, name)) });
  }

  comment(start: number, stop: number, dataStart: number, dataStop: number): void {
    this.checkTokenLength(stop - start);
    this.send({ type: 'comment', text: this.source.rawText(dataStart, dataStop) });
  }

  instruction(start: number, stop: number, dataStart: number, dataStop: number): void {
    this.checkTokenLength(stop - start);
    const name = instructionTarget(this.source, start, dataStart);
    this.send({ type: 'instruction', name, text: this.source.rawText(dataStart, dataStop) });
  }

  doctype(start: number, stop: number): void {
    this.checkTokenLength(stop - start);
    const { name, publicId, systemId } = readDoctype(this.source, start, stop);
    this.send({ type: 'doctype', name, publicId, systemId });
  }

  /** It makes no event. */
  dropped(start: number, stop: number): void {
    this.checkTokenLength(stop - start);
  }

  allowsCdata(): boolean {
    return this.namespaces.isInForeignContent;
  }

  flushText(): void {
    const text = this.heldText;
    if (text === '') return;
    this.heldText = '';
    this.emit({ type: 'text', text });
  }

  private send(event: HtmlEvent): void {
    this.flushText();
    this.emit(event);
  }
}

/** A short range that needs no decoding is quickest to cut from the chunk's text, which V8 then copies. */
function shortPlain(source: Source, start: number, stop: number): string | undefined {
  return stop - start < SHORTEST_SLICE && source.isPlain(start, stop) ? source.slice(start, stop) : undefined;
}

/** Of a repeated name the first counts. */
export function decodedAttributes(
  { spans, spansLength }: TagToken,
  source: Source,
  namespace = Namespace.Html,
): Record<string, string> {
  let attributes: Record<string, string> = {};
  for (let at = 0; at < spansLength; at += SPAN) {
    const name = adjustAttributeName(
      RECENT_NAMES.get(source, spans[at + NAME_START], spans[at + NAME_STOP]),
      namespace,
    );
    if (at > 0 && Object.hasOwn(attributes, name)) continue;
    const start = spans[at + VALUE_START];
    const stop = spans[at + VALUE_STOP];
    const value = shortPlain(source, start, stop) ?? source.attributeValue(start, stop);
    // Assigning to this name would be taken for a change of prototype.
    if (name === '__proto__') attributes = { ...attributes, [name]: value };
    else attributes[name] = value;
  }
  return attributes;
}
