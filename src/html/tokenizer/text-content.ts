// Finds where the text of a <script>, <style>, <title> or the like stops.
// https://html.spec.whatwg.org/multipage/parsing.html#script-data-state
import { indexOfText } from '#platform';
import type { Source } from '../../tree/source.ts';
import { Char, endsTagName } from './characters.ts';
import { hasDashesAt } from './declarations.ts';
import { UNFINISHED } from './tags.ts';
import { Content } from './tokens.ts';

/** A name that no end tag matches, as names are compared in lower case. */
export const NO_END_TAG = 'X';

/** What the tokenizer has to remember of an element's text between chunks. */
export class TextContent {
  content = Content.Data;
  /** The lower-case name in the end tag that stops the text. */
  endTagName = '';
  /** The last search has acted on all that lies before this offset, and must not see it again. */
  searchedTo = 0;

  /** The offset of the end tag, or UNFINISHED. */
  findEndTag(source: Source, from: number): number {
    this.searchedTo = from;
    for (let at = from; ; at++) {
      const textStart = at;
      at = source.find(Char.LessThan, at);
      if (this.content === Content.ScriptEscaped || this.content === Content.ScriptDoubleEscaped) {
        const closing = indexOfText(source.codes.subarray(textStart, at), '-->');
        if (closing >= 0) this.change(Content.Script, textStart + closing + '-->'.length);
      }
      if (at === source.length) return UNFINISHED;
      const next = source.codes[at + 1];
      if (next === Char.Slash && this.hasNameAt(source, at + '</'.length)) {
        if (this.content !== Content.ScriptDoubleEscaped) return at;
        this.change(Content.ScriptEscaped, at + 1);
      } else if (this.content === Content.Script) {
        // The dashes stay in view: "<!-->" closes what it opens.
        if (next === Char.Bang && hasDashesAt(source, at + 2)) this.change(Content.ScriptEscaped, at + '<!'.length);
      } else if (this.content === Content.ScriptEscaped && this.hasNameAt(source, at + 1)) {
        this.change(Content.ScriptDoubleEscaped, at + 1);
      }
    }
  }

  private change(content: Content, at: number): void {
    this.content = content;
    this.searchedTo = at;
  }

  private hasNameAt(source: Source, start: number): boolean {
    const stop = start + this.endTagName.length;
    return stop < source.length && endsTagName(source.codes[stop]) && source.spells(start, this.endTagName);
  }
}
