import type { ParserContext } from '../extension.ts';
import { acorn, MODERN } from './acorn.ts';

/** A script as statements that return its value: that of an expression, of the last statement, or of `return`. */
export function functionBody(code: string, context: ParserContext): string {
  const problemIn = (text: string, allowReturnOutsideFunction = false) => {
    try {
      acorn().parse(text, { ...MODERN, allowReturnOutsideFunction });
      return undefined;
    } catch (error) {
      return error as SyntaxError & { pos: number };
    }
  };
  if (!problemIn(`[${code}\n]`) && !problemIn(`(${code}\n)`)) return `return (${code}\n)`;
  if (!problemIn(code)) return `return eval(${JSON.stringify(code)})`;
  const problem = problemIn(code, true);
  if (!problem) return code;
  return context.fail(`in the script: ${problem.message.replace(/ \(\d+:\d+\)$/, '')}`, { offset: problem.pos });
}
