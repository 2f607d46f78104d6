// Who may ask what, and what the browser may do with the answers.
import { randomBytes } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';

export interface Keys {
  /** For the workbench's own page and its API. */
  token: string;
  /** For frames and their resources. A loaded page's URLs have it, so it opens nothing else. */
  viewPath: string;
}

export function createKeys(): Keys {
  const key = () => randomBytes(24).toString('base64url');
  return { token: key(), viewPath: `/view/${key()}` };
}

export const POLICIES = {
  // CodeMirror writes its styles into the page.
  workbench:
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  frame: (resources: string) =>
    `sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline' data: ${resources}; img-src data: ${resources}; font-src data: ${resources}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'`,
  /** For all else, such as an SVG image that is opened in a tab of its own. */
  inert: "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
};

export function guard({ token, viewPath }: Keys, port: number): MiddlewareHandler {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  return async (context, next) => {
    const { req: request } = context;
    context.header('content-security-policy', POLICIES.inert);
    context.header('x-content-type-options', 'nosniff');
    context.header('x-dns-prefetch-control', 'off');
    context.header('cross-origin-resource-policy', 'same-origin');
    context.header('referrer-policy', 'no-referrer');
    context.header('cache-control', 'no-store');

    // Another name that leads here is a site that has changed its DNS answer.
    const host = request.header('host') ?? '';
    if (!hosts.includes(host)) return context.text('The workbench answers only as 127.0.0.1 or localhost.', 403);
    if ((request.header('origin') ?? `http://${host}`) !== `http://${host}`) {
      return context.text('The workbench answers only its own page.', 403);
    }
    // No cookie, since browsers would send it to every port of this machine.
    const [given, needed] = request.path.startsWith('/view/')
      ? [request.path.slice(0, viewPath.length + 1), `${viewPath}/`]
      : request.path.startsWith('/api/')
        ? [request.header('authorization'), `Bearer ${token}`]
        : [request.query('token'), token];
    if (await timingSafeEqual(given ?? '', needed)) return next();
    return context.text('Open the address that "tagsift workbench" printed, with its token.', 403);
  };
}
