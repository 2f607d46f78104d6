// Finds where the text of a <script>, <style>, <title> or the like stops.
// https://html.spec.whatwg.org/multipage/parsing.html#script-data-state
import { spells } from '../../tree/attributes.ts';
import { Char, CLASSES, ENDS_TAG_NAME } from './characters.ts';
import { UNFINISHED } from './tags.ts';
import { Content } from './tokens.ts';

const ESCAPED_SCRIPT_MARK = /-->|<\/?script[\t\n\f\r />]/gi;

/** A name that no end tag matches, as names are compared in lower case. */
export const NO_END_TAG = 'X';

/** What the tokenizer has to remember of an element's text between chunks. */
export class TextContent {
  content = Content.Data;
  /** The lower-case name in the end tag that stops the text. */
  endTagName = '';
  /** The last search found all that it needs before this offset, and must not see it again. */
  searchedTo = 0;

  /** The offset of the end tag, or UNFINISHED. */
  findEndTag(view: string, codes: Uint8Array, from: number): number {
    this.searchedTo = from;
    for (;;) {
      const found = this.content >= Content.ScriptEscaped ? this.searchEscaped(view) : this.searchPlain(view, codes);
      if (found !== undefined) return found;
    }
  }

  // Both searches return undefined when the kind of content has changed.

  private searchPlain(view: string, codes: Uint8Array): number | undefined {
    const name = this.endTagName;
    const lastStart = view.length - '</>'.length - name.length;
    let at = view.indexOf('<', this.searchedTo);
    for (; at >= 0 && at <= lastStart; at = view.indexOf('<', at + 1)) {
      const next = codes[at + 1];
      if (next === Char.Slash) {
        if (CLASSES[codes[at + 2 + name.length]] & ENDS_TAG_NAME && spells(view, at + 2, name)) return at;
      } else if (next === Char.Bang && this.content === Content.Script && view.startsWith('--', at + 2)) {
        this.content = Content.ScriptEscaped;
        // The dashes stay in view: "<!-->" closes what it opens.
        this.searchedTo = at + '<!'.length;
        return undefined;
      }
    }
    return UNFINISHED;
  }

  private searchEscaped(view: string): number | undefined {
    ESCAPED_SCRIPT_MARK.lastIndex = this.searchedTo;
    const mark = ESCAPED_SCRIPT_MARK.exec(view);
    if (!mark) return UNFINISHED;
    const isEndTag = mark[0].startsWith('</');
    if (isEndTag && this.content === Content.ScriptEscaped) return mark.index;
    this.searchedTo = ESCAPED_SCRIPT_MARK.lastIndex;
    if (mark[0] === '-->') this.content = Content.Script;
    else this.content = isEndTag ? Content.ScriptEscaped : Content.ScriptDoubleEscaped;
    return undefined;
  }
}
