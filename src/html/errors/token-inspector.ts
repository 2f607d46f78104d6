// The tokenizer looks for no errors. This finds them afterwards, in the markup of each token.
// https://html.spec.whatwg.org/multipage/parsing.html#parse-errors
import { Source } from '../../tree/source.ts';
import { Char } from '../tokenizer/characters.ts';
import { type ReportError, readDoctype } from '../tokenizer/doctype.ts';
import { readTag, UNFINISHED } from '../tokenizer/tags.ts';
import { TextContent } from '../tokenizer/text-content.ts';
import { Content, TagToken, type TokenSink } from '../tokenizer/tokens.ts';
import { checkReferences, unfitKind } from './references.ts';
import { checkTag, reportEach } from './tags.ts';

/** All that `unfitKind` might name. NUL has an error of its own. */
const UNUSUAL_CHARACTER = /[\ud800-\udbff][\udc00-\udfff]|[^\0\t\n\r -~\xa0-\ud7ff\uff00-\ufffd]/g;

/** The errors that belong to no token. `finalContent` is what the tokenizer was reading when the text ended. */
export function checkInputStream(text: string, finalContent: Content, report: ReportError): void {
  if (finalContent === Content.Cdata) report('eof-in-cdata', text.length);
  for (const { 0: character, index } of text.matchAll(UNUSUAL_CHARACTER)) {
    const kind = unfitKind(character);
    if (kind) report(`${kind}-in-input-stream`, index);
  }
}

/** Passes tokens on to another sink, and reports their errors. The source must be decoded text. */
export class TokenInspector implements TokenSink {
  private readonly source: Source;
  private readonly next: TokenSink;
  private readonly report: ReportError;
  private readonly hasNul: boolean;

  constructor(source: Source, next: TokenSink, report: ReportError) {
    this.source = source;
    this.next = next;
    this.report = report;
    this.hasNul = source.view.includes('\0');
  }

  text(start: number, stop: number, content: Content): void {
    const { view } = this.source;
    if (content !== Content.Cdata) this.checkNul(start, stop);
    if (content <= Content.EscapableText) checkReferences(view.slice(start, stop), start, false, this.report);
    if (content === Content.Data && this.source.find(Char.LessThan, start) < stop) this.checkStrayOpenings(start, stop);
    if (stop === view.length && content === Content.Script && endsEscaped(view.slice(start))) {
      this.report('eof-in-script-html-comment-like-text', stop);
    }
    this.next.text(start, stop, content);
  }

  startTag(token: TagToken): void {
    this.checkNul(token.start, token.stop);
    checkTag(this.source, token, this.report);
    this.next.startTag(token);
    if (token.selfClosing) this.report('non-void-html-element-start-tag-with-trailing-solidus', token.start);
  }

  endTag(token: TagToken): void {
    this.checkNul(token.start, token.stop);
    checkTag(this.source, token, this.report);
    if (token.spansLength > 0) this.report('end-tag-with-attributes', token.stop - 1);
    if (token.selfClosing) this.report('end-tag-with-trailing-solidus', token.stop - 1);
    this.next.endTag(token);
  }

  comment(start: number, stop: number, dataStart: number, dataStop: number): void {
    const markup = this.source.view.slice(start, stop);
    if (markup.startsWith('<!--')) this.checkComment(markup, start, dataStop);
    else if (markup.startsWith('<?')) this.report('invalid-processing-instruction-target', start + '<?'.length);
    else if (markup.startsWith('</')) this.report('invalid-first-character-of-tag-name', dataStart);
    else if (markup.startsWith('<![CDATA[')) this.report('cdata-in-html-content', start + '<![CDATA'.length);
    else this.report('incorrectly-opened-comment', dataStart);
    this.checkNul(start, stop);
    this.next.comment(start, stop, dataStart, dataStop);
  }

  instruction(start: number, stop: number, dataStart: number, dataStop: number): void {
    this.checkNul(start, stop);
    this.next.instruction(start, stop, dataStart, dataStop);
  }

  doctype(start: number, stop: number): void {
    readDoctype(this.source, start, stop, this.report);
    this.checkNul(start, stop);
    this.next.doctype(start, stop);
  }

  dropped(start: number, stop: number): void {
    const markup = this.source.view.slice(start, stop);
    if (markup === '</>') this.report('missing-end-tag-name', stop - 1);
    else if (markup.startsWith('<?')) this.report('eof-in-processing-instruction', stop);
    else this.checkUnfinishedTag(markup, start);
    this.next.dropped(start, stop);
  }

  allowsCdata(): boolean {
    return this.next.allowsCdata();
  }

  private checkNul(start: number, stop: number): void {
    if (this.hasNul) reportEach(this.source, start, stop, /\0/g, 'unexpected-null-character', this.report);
  }

  private checkStrayOpenings(start: number, stop: number): void {
    const { view } = this.source;
    for (const { 0: opening, index } of view.slice(start, stop).matchAll(/<\/?/g)) {
      const after = start + index + opening.length;
      this.report(after === view.length ? 'eof-before-tag-name' : 'invalid-first-character-of-tag-name', after);
    }
  }

  private checkComment(markup: string, start: number, dataStop: number): void {
    const stop = start + markup.length;
    for (const { index } of markup.matchAll(/(?<=.{4})<!--(?=[^>])/gs)) {
      this.report('nested-comment', start + index + '<!--'.length);
    }
    if (!markup.endsWith('>') || dataStop === stop) this.report('eof-in-comment', stop);
    else if (markup.length < '<!---->'.length) this.report('abrupt-closing-of-empty-comment', stop - 1);
    else if (markup.endsWith('!>')) this.report('incorrectly-closed-comment', stop - 1);
  }

  /** Finishes the tag in order to find the errors in the part that is there. */
  private checkUnfinishedTag(markup: string, start: number): void {
    const token = new TagToken();
    this.checkNul(start, start + markup.length);
    for (const ending of ['>', '">', "'>"]) {
      const source = Source.ofText(markup + ending);
      if (readTag(token, source, markup.startsWith('</') ? 2 : 1) === UNFINISHED) continue;
      checkTag(source, token, (code, offset) => offset < markup.length && this.report(code, start + offset));
      break;
    }
    this.report('eof-in-tag', start + markup.length);
  }
}

/** Whether a script's text ends inside "<!--". */
function endsEscaped(text: string): boolean {
  const state = new TextContent();
  state.content = Content.Script;
  state.endTagName = 'script';
  state.findEndTag(Source.ofText(text), 0);
  return state.content !== Content.Script;
}
