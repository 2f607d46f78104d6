// Pages that a site shows in the place of the one that was asked for.
import type { Document } from '../dom/document.ts';
import { cssQuery } from '../query/index.ts';
import { NONE, ROOT } from '../tree/layout.ts';
import { readableText } from '../tree/readable-text.ts';

export interface Barrier {
  kind: 'login' | 'challenge';
  /** Whether its title or heading says so. A form alone may stand on any page. */
  isAnnounced: boolean;
  /** Whether it has a field for a password, or a captcha. */
  hasForm: boolean;
}

/** A barrier has little to say. An article that is called "Access denied" is longer. */
const MOST_CHARACTERS = 2500;
const CHALLENGE_HEADING = new RegExp(
  [
    String.raw`^\W*(?:just a moment|one more step|attention required|access denied|security check|robot check|(?:re|h)?captcha)\W*(?:$|[|–-])`,
    "(?:are you|you are|you're|you’re) (?:not )?(?:a )?(?:human|robot|bot)\\b",
    'human verification|checking your browser|unusual traffic|pardon our interruption|(?:solve|complete) th(?:e|is) captcha',
    'kein roboter|sind sie ein mensch|pas un robot|no eres un robot|вы не робот',
  ].join('|'),
  'i',
);
const LOGIN_DEMAND =
  /\b(?:log|sign)[ -]?in (?:is )?required|please (?:log|sign)[ -]?in|(?:log|sign)[ -]?in to continue|session (?:has )?(?:expired|timed out|ended)|anmeldung erforderlich|connexion (?:nécessaire|requise)/i;
const LOGIN_HEADING =
  /\b(?:log|sign)[ -]?(?:in|on)\b|anmeld|connexion|iniciar sesión|inloggen|accedi|entrar|вход|ログイン|登录/i;
const LOGIN_URL =
  /^[^?#]*(?:log|sign)[_-]?(?:in|on)(?:\.\w+|\/)?(?:[;?#]|$)|[?&](?:title=\w+:User|action=|do=)login\b/i;
const CHALLENGE_URL = /^[^?#]*\/(?:[\w-]*captcha|challenge|blocked|sorry|verify)(?:\.\w+|\/index|\/)?(?:[;?#]|$)/i;
const BARRIER_WORDS = /captcha|\bverify\b|enable (?:javascript|cookies)|\bpassword\b/i;
/** What a site has on each of its pages. */
const FURNITURE = 'a, nav, aside, footer, select, [class*=footer i], [id*=footer i]';
const CHALLENGE_PARTS = ['captcha', 'turnstile', 'challenge-']
  .flatMap((word) => [`[class*=${word} i]`, `[id*=${word} i]`, `iframe[src*=${word} i]`, `img[src*=${word} i]`])
  .join();

const afterHost = (url: string) => url.slice(url.indexOf('/', 'https://'.length));
export const isLoginUrl = (url: string) => LOGIN_URL.test(afterHost(url));
export const isChallengeUrl = (url: string) => CHALLENGE_URL.test(afterHost(url));

export const speaksOfBarrier = (text: string) =>
  [CHALLENGE_HEADING, LOGIN_DEMAND, LOGIN_HEADING, BARRIER_WORDS].some((words) => words.test(text.replaceAll('"', '')));

/** `isSuspected` also looks for forms, which costs more than reading the headings. */
export function barrierOn(page: Document, isSuspected = false): Barrier | undefined {
  const heading = cssQuery('h1').first(page.tree, ROOT);
  const headings = [page.title ?? '', heading === NONE ? '' : readableText(page.tree, heading)];
  const says = (pattern: RegExp) => headings.some((text) => pattern.test(text));
  const hasPassword = () => page.css('input[type=password]').length > 0;
  const hasCaptcha = () => page.css(CHALLENGE_PARTS).length > 0;
  let barrier: Barrier | undefined;
  if (says(CHALLENGE_HEADING)) barrier = { kind: 'challenge', isAnnounced: true, hasForm: hasCaptcha() };
  else if (says(LOGIN_DEMAND) || (says(LOGIN_HEADING) && hasPassword()))
    barrier = { kind: 'login', isAnnounced: true, hasForm: hasPassword() };
  else if (isSuspected && hasPassword()) barrier = { kind: 'login', isAnnounced: false, hasForm: true };
  else if (isSuspected && hasCaptcha()) barrier = { kind: 'challenge', isAnnounced: false, hasForm: true };
  if (!barrier) return undefined;
  const furniture = barrier.isAnnounced
    ? page.css(`:is(${FURNITURE}):not(html, body, :is(${FURNITURE}):not(html, body) *)`)
    : [];
  const length = furniture.reduce((rest, { text }) => rest - text.length, page.text.length);
  return length < MOST_CHARACTERS ? barrier : undefined;
}
