import { indexOfText } from '#platform';
import { detach } from '../../base/strings.ts';
import { isWhitespace } from '../../base/whitespace.ts';
import { ROOT } from '../../tree/layout.ts';
import type { ParserContext } from '../extension.ts';
import type { PageReader } from '../page.ts';
import { searching } from '../parsers/text.ts';
import { afterCharacter, captures } from '../pattern.ts';
import type { Found, Rule } from '../plan.ts';
import { type ChunkPattern, compileChunkPattern } from './regex.ts';

const SEPARATOR = '####';

/** The long s and the Kelvin sign are other cases of ASCII letters, which a pattern for bytes does not know. */
function hasOddCase({ source }: PageReader): boolean {
  return indexOfText(source.codes, '\u017f') >= 0 || indexOfText(source.codes, '\u212a') >= 0;
}

/** A page made ready for patterns: its view if they can all run on that, or else its decoded text. */
class Subject {
  readonly text: string;
  private readonly page: PageReader;
  private readonly isView: boolean;
  readonly isBytes: boolean;

  constructor(page: PageReader, ...patterns: ChunkPattern[]) {
    this.page = page;
    this.isBytes =
      page.source.isUtf8 &&
      patterns.every(({ forBytes, ignoresCase }) => forBytes && !(ignoresCase && page.once(hasOddCase)));
    this.isView = this.isBytes || !page.source.isUtf8;
    this.text = this.isView ? page.source.view : page.text(ROOT);
  }

  regexOf({ forBytes, forText }: ChunkPattern): RegExp {
    return ((this.isBytes && forBytes) || forText).readyFor(this.text, this.page);
  }

  after(index: number): number {
    return afterCharacter(this.text, index, this.isBytes);
  }

  /** The value of a range of the text. */
  found(from: number, to: number): Found {
    const { page, text } = this;
    let [start, stop] = [from, to];
    while (start < stop && isWhitespace(text.charCodeAt(start))) start++;
    while (stop > start && isWhitespace(text.charCodeAt(stop - 1))) stop--;
    if (this.isView) return { value: page.decoded(page.source.rawText(start, stop)), start, stop };
    return { value: page.decoded(detach(text.slice(start, stop))), start: 0, skip: start };
  }
}

export function regexChunk(parameters: string, context: ParserContext): Rule {
  const pattern = compileChunkPattern(parameters, context);
  return searching((_, page, limit) => {
    const subject = new Subject(page, pattern);
    return captures(subject.regexOf(pattern), subject, limit, (piece, start) =>
      subject.found(start, start + piece.length),
    );
  });
}

export function tokenChunk(parameters: string, context: ParserContext): Rule {
  // A pattern may itself end in "#", as href="# does.
  const split = parameters.search(/####(?!#)/);
  if (split === -1 || split + SEPARATOR.length === parameters.length) {
    context.fail(`a token needs two patterns with ${SEPARATOR} between them`, { hint: 'write token:<b>####</b>' });
  }
  const second = split + SEPARATOR.length;
  const begin = compileChunkPattern(parameters.slice(0, split), context);
  const end = compileChunkPattern(parameters.slice(second), {
    ...context,
    fail: (reason, details) => context.fail(reason, { ...details, offset: second + (details?.offset ?? 0) }),
  });
  return searching((_, page, limit) => {
    const subject = new Subject(page, begin, end);
    const { text } = subject;
    const [opening, closing] = [subject.regexOf(begin), subject.regexOf(end)];
    const hits: Found[] = [];
    opening.lastIndex = 0;
    for (let from = 0; hits.length < limit && opening.test(text); ) {
      const start = opening.lastIndex;
      closing.lastIndex = start;
      const match = closing.exec(text);
      if (match === null) break;
      hits.push(subject.found(start, match.index));
      from = closing.lastIndex > from ? closing.lastIndex : subject.after(from);
      opening.lastIndex = from;
    }
    return hits;
  });
}
