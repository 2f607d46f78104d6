// Text that is pasted from a PDF or a Mac's file names may have "é" as "e" and an accent. Few pages write it that way.
import { decodeReferences } from '../base/references.ts';
import { firstOf } from './chain.ts';
import type { ParserContext } from './extension.ts';
import type { PageReader } from './page.ts';
import type { Rule } from './plan.ts';

type Compile<Argument> = (argument: Argument, context: ParserContext) => Rule;

/** A letter with its marks, or a Korean syllable that is spelt out. */
const LETTER_IN_PARTS = /\p{L}[\p{M}\u1160-\u11ff]+/gu;
const SCRIPT_ESCAPE = /\\u([\da-f]{4})/gi;

const isDecomposed = (letter: string) => letter.normalize().length < letter.length;

/** Makes a parser look for decomposed letters as they are typed on a page that has them, and for whole ones on any other. */
export function inEitherForm<Argument>(compile: Compile<Argument>): Compile<Argument> {
  return (argument, context) => {
    const typed = compile(argument, context);
    const texts = [argument].flat().map(String);
    const letters = texts.flatMap(decomposedLetters);
    if (letters.length === 0) return typed;
    const whole = compile((Array.isArray(argument) ? texts.map(composed) : composed(texts[0])) as Argument, context);
    const ruleFor = (page: PageReader) => {
      const text = page.once(unescapedSource);
      return letters.some((letter) => text.includes(letter)) ? typed : whole;
    };
    return {
      ...typed,
      // The rest of the page may decide the form.
      headReach: undefined,
      isLocal: false,
      find: (scope, page, earlier) => page.once(ruleFor).find(scope, page, earlier),
      first: (scope, page, earlier) => firstOf(page.once(ruleFor))(scope, page, earlier),
    };
  };
}

function decomposedLetters(text: string): string[] {
  // Most rules are ASCII, and need not wait for the pattern to be compiled.
  return text.normalize() === text ? [] : (text.match(LETTER_IN_PARTS) ?? []).filter(isDecomposed);
}

export function composed(text: string): string {
  if (decomposedLetters(text).length === 0) return text;
  return text.replace(LETTER_IN_PARTS, (letter) => (isDecomposed(letter) ? letter.normalize() : letter));
}

function unescapedSource({ source }: PageReader): string {
  const text = decodeReferences(source.rawText(0, source.length));
  return text.replace(SCRIPT_ESCAPE, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}
