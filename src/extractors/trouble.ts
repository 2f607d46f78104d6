// Tells an answer that reports a passing fault of the server, whatever its status.
import type { Document } from '../dom/document.ts';

/** Phrases, as a single word such as "database" or "maintenance" may be what the site is about. */
const TROUBLE = new RegExp(
  [
    'rate.?limit|too many (?:requests|calls|connections)|request limit|quota (?:exceeded|reached)|exceeded (?:the |your )?quota|throttled',
    'try again (?:later|in)|temporarily unavailable|service unavailable|(?:down for|under|scheduled) maintenance|timed out',
    'database (?:connection|error)|connect to (?:the )?database|(?:server|fatal|critical) error|bad gateway',
    '(?:token|session|api.?key) (?:has |is )?(?:expired|invalid)|(?:expired|invalid).(?:access.)?(?:token|session|api.?key)',
  ].join('|'),
  'i',
);
/** An answer may tell of its `rate_limit` at all times. */
const JSON_NAME = /"[\w-]+"\s*:/g;
/** A longer page is the site's own, and its menus and hidden messages may say anything. */
const LONGEST_NOTICE = 500;

/** Gives the words in which a text, which may be JSON or XML, reports a fault. */
export const troubleIn = (text: string) => TROUBLE.exec(text.replace(JSON_NAME, ''))?.[0];

/** As `troubleIn`, for a page without data. */
export function troubleOn(document: Document): string | undefined {
  if (document.pageType !== 'html') return troubleIn(document.sourceText);
  const { title, text } = document;
  const notices = text.length <= LONGEST_NOTICE ? [text] : document.css('h1').map((heading) => heading.text);
  return troubleIn([title, ...notices].join('\n'));
}
