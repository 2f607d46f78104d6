import type { Positions } from '../../tree/positions.ts';
import { createBuilder, type TreeOptions } from '../parse.ts';
import { textInput } from '../tokenizer/input.ts';
import type { TokenSink } from '../tokenizer/tokens.ts';
import { checkInputStream, TokenInspector } from './token-inspector.ts';

export interface ParseError {
  /** The standard's code for a tokenizer error; docs/library.md lists those of tree construction. */
  code: string;
  line: number;
  column: number;
  /** Into the document's `sourceText`. */
  offset: number;
}

/** Parses a page a second time to list its errors, so that the first time need not look for any. */
export function findErrors(positions: Positions, options: TreeOptions): ParseError[] {
  const errors: ParseError[] = [];
  const report = (code: string, offset: number): void => {
    const { line, column } = positions.locate(offset);
    errors.push({ code, line, column, offset });
  };
  const input = textInput(positions.text);
  const inspect = (builder: TokenSink) => new TokenInspector(input.source, builder, report);
  const builder = createBuilder(input, options, { report, inspect });
  builder.tokenizer.write(input, true);
  checkInputStream(positions.text, builder.tokenizer.content, report);
  builder.finish();
  return errors.sort((a, b) => a.offset - b.offset);
}
