import { tooManyErrors } from '../../base/limits.ts';
import type { Positions } from '../../tree/positions.ts';
import { Source } from '../../tree/source.ts';
import { createBuilder, type TreeOptions } from '../parse.ts';
import type { TokenSink } from '../tokenizer/tokens.ts';
import { checkInputStream, TokenInspector } from './token-inspector.ts';

export interface ParseError {
  /** The standard's code for a tokenizer error; docs/parser.md lists those of tree construction. */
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
    const { open: most } = builder.tree.writer.limit;
    if (errors.push({ code, line, column, offset }) > most) throw tooManyErrors(most);
  };
  const source = Source.ofText(positions.text);
  const inspect = (builder: TokenSink) => new TokenInspector(source, builder, report);
  const builder = createBuilder(source, options, { report, inspect });
  builder.tokenizer.write(source, true);
  checkInputStream(positions.text, builder.tokenizer.content, report);
  builder.finish();
  return errors.sort((a, b) => a.offset - b.offset);
}
