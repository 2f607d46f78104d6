import { NAME_START, NAME_STOP, SPAN, VALUE_START, VALUE_STOP } from '../../tree/layout.ts';
import type { Source } from '../../tree/source.ts';
import type { ReportError } from '../tokenizer/doctype.ts';
import type { TagToken } from '../tokenizer/tokens.ts';
import { checkReferences } from './references.ts';

/** Reports the faults within a tag, but for NUL. */
export function checkTag(source: Source, token: TagToken, report: ReportError): void {
  if (token.nameStop === token.stop - 1) return;
  const { view } = source;
  const { spans } = token;
  const names = new Set<string>();
  const checkGap = (start: number, stop: number): void => {
    for (let at = start; at < stop; at++) {
      if (view[at] === '/' && view[at + 1] !== '>') report('unexpected-solidus-in-tag', at + 1);
    }
  };
  let gapStart = token.nameStop;
  for (let at = 0; at < token.spansLength; at += SPAN) {
    const [nameStart, nameStop] = [spans[at + NAME_START], spans[at + NAME_STOP]];
    const [valueStart, valueStop] = [spans[at + VALUE_START], spans[at + VALUE_STOP]];
    checkGap(gapStart, nameStart);
    if (gapStart === nameStart) report('missing-whitespace-between-attributes', nameStart);
    if (view[nameStart] === '=') report('unexpected-equals-sign-before-attribute-name', nameStart);
    reportEach(source, nameStart, nameStop, /["'<]/g, 'unexpected-character-in-attribute-name', report);
    const name = source.name(nameStart, nameStop);
    if (names.has(name)) report('duplicate-attribute', nameStop);
    names.add(name);

    const hasValue = valueStart > nameStop;
    const isQuoted = hasValue && /["']/.test(view[valueStart - 1]);
    checkReferences(view.slice(valueStart, valueStop), valueStart, true, report);
    if (hasValue && !isQuoted) {
      if (valueStart === valueStop) report('missing-attribute-value', valueStart);
      reportEach(source, valueStart, valueStop, /["'<=`]/g, 'unexpected-character-in-unquoted-attribute-value', report);
    }
    gapStart = isQuoted ? valueStop + 1 : valueStop;
  }
  checkGap(gapStart, token.stop - 1);
}

/** `pattern` is global, and matches one character. */
export function reportEach(
  { view }: Source,
  start: number,
  stop: number,
  pattern: RegExp,
  code: string,
  report: ReportError,
) {
  const text = view.slice(start, stop);
  while (pattern.test(text)) report(code, start + pattern.lastIndex - 1);
}
