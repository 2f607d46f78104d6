import { headerValue, type ResponseHeaders } from './messages.ts';

/** What LinkedIn, for one, answers to anything but a browser. */
const ROBOT_REFUSED = 999;
const FORBIDDEN = 403;

/** Cloudflare, Vercel, AWS, SiteGround and Sucuri send these only with a page of their own, whatever its status. */
const CHALLENGE_HEADERS = ['cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action', 'sg-captcha', 'x-sucuri-block'];
/** DataDome, Imperva and Kasada may add these to any reply, so they count only with a refusal. */
const GUARD_HEADERS = ['x-datadome', 'x-dd-b', 'x-iinfo', 'x-kpsdk-ct'];
const GUARD_SERVERS = /^(?:akamaighost|ddos-guard|datadome)/i;

/** Whether a reply is a bot wall or a CDN's challenge. It then says nothing of the page, and asking again is of no use. */
export function isChallenge({ status, headers = {} }: { status?: number; headers?: ResponseHeaders }): boolean {
  const has = (name: string) => headers[name] !== undefined;
  if (status === ROBOT_REFUSED || CHALLENGE_HEADERS.some(has)) return true;
  if (status !== FORBIDDEN) return false;
  const server = headerValue(headers, 'server') ?? '';
  // A refusal that Cloudflare only passes on from the site has a cache status.
  return (
    GUARD_HEADERS.some(has) || GUARD_SERVERS.test(server) || (/^cloudflare/i.test(server) && !has('cf-cache-status'))
  );
}
