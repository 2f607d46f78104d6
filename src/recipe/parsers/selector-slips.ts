// Selectors that are valid, but hardly what their writer meant.
import { xpathQuery } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { firstOf } from '../chain.ts';
import type { ParserContext } from '../extension.ts';
import type { PageReader } from '../page.ts';
import type { Fields, Hit, Rule } from '../plan.ts';
import { aboutField } from '../problems.ts';

/** CSS takes these for parts of a name, so a selector from a web page or a word processor would match nothing. */
export function refusePasted(text: string, context: ParserContext): void {
  const unquoted = text.replace(/\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|:contains\([^)]*\)/gs, (part) =>
    '_'.repeat(part.length),
  );
  const [space, quote] = [unquoted.indexOf('\u00a0'), unquoted.search(/(?<=^|=)[“„‘]/)];
  if (space !== -1) context.fail('this is a no-break space', { offset: space, hint: 'replace it with a plain one' });
  if (quote !== -1) context.fail('this is a curly quote', { offset: quote, hint: 'replace it with a straight one' });
}

/** In a record, "//td" still means the whole page. That is a slip if the page's second record has its own "td". */
export function warningOfOutside(rule: Rule, text: string): Rule {
  const check = (scope: Hit, page: PageReader) => {
    if (page.record !== 1) return;
    const own = xpathQuery(`.${text}`).first(page.tree, scope as number);
    if (own === NONE || xpathQuery(text).first(page.tree, ROOT) >= (scope as number)) return;
    page.warnOfPage(
      'outside',
      `${aboutField(page.field)}${text} searches the whole page; for the record's own, write .${text}`,
    );
  };
  const checking =
    <Result>(search: (...args: Parameters<Rule['find']>) => Result) =>
    (scope: Hit, page: PageReader, earlier: Fields) => {
      check(scope, page);
      return search(scope, page, earlier);
    };
  return { ...rule, find: checking(rule.find), first: checking(firstOf(rule)) };
}
