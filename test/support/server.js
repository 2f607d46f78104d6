import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

/**
 * A real server on loopback, closed when the test ends. For `beforeAll`, use `startServer` and call `close`.
 *
 * `routes` is a handler `(request, response)`, or maps paths (without the query) to handlers or to pages as
 * strings or bytes. Other paths give 404. Options: `host` (default 127.0.0.1) and `tls` (self-signed).
 *
 * The result has `origin`, `port`, `url(path, hostname)`, `requests` (each `{ method, url, headers, body, time }`),
 * `connections` (how many were opened), `open` (the sockets still open) and Node's `server`.
 */
export async function serve(routes, options) {
  const site = await startServer(routes, options);
  onTestFinished(site.close);
  return site;
}

export async function startServer(routes, { host = '127.0.0.1', tls = false } = {}) {
  const server = tls ? https.createServer(selfSigned()) : http.createServer();
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  const url = (path = '/', hostname = host) => `${tls ? 'https' : 'http'}://${hostname}:${port}${path}`;
  const site = { server, port, url, origin: url(''), requests: [], connections: 0, open: new Set() };

  server.on('connection', (socket) => {
    site.connections++;
    site.open.add(socket.on('close', () => site.open.delete(socket)));
  });
  server.on('request', (request, response) => {
    const seen = { method: request.method, url: request.url, headers: request.headers, body: '', time: Date.now() };
    site.requests.push(seen);
    request.setEncoding('utf8').on('data', (text) => {
      seen.body += text;
    });
    const route = typeof routes === 'function' ? routes : (routes[request.url.split('?')[0]] ?? reply('', {}, 404));
    request.on('end', () => (typeof route === 'function' ? route : reply(route))(request, response));
  });
  site.close = () => {
    for (const socket of site.open) socket.destroy();
    return new Promise((resolve) => server.close(resolve));
  };
  return site;
}

const HTML = { 'content-type': 'text/html' };

/** A handler that sends a whole body. Give header names in lower case. */
export function reply(body, headers = {}, status = 200) {
  return (_request, response) => {
    response.writeHead(status, { ...HTML, 'content-length': Buffer.byteLength(body), ...headers }).end(body);
  };
}

export const redirect = (location, status = 302, headers = {}) => reply('', { location, ...headers }, status);

/** A handler that uses each handler once, and the last from then on. */
export function inTurn(...handlers) {
  let turn = 0;
  return (request, response) => handlers[Math.min(turn++, handlers.length - 1)](request, response);
}

/** A handler that sends `pieces` (any iterable) `pause` ms apart. Its `ending` is 'end', 'hang' or 'cut'. */
export function drip(pieces, { pause = 2, headers = {}, status = 200, ending = 'end' } = {}) {
  return async (_request, response) => {
    response.writeHead(status, { ...HTML, ...headers }).flushHeaders();
    for (const piece of pieces) {
      if (response.destroyed) return;
      response.write(piece);
      await sleep(pause);
    }
    if (ending === 'end') response.end();
    if (ending === 'cut') response.socket?.end();
  };
}

/** A stand-in for `dns.lookup` that knows only `hosts`, a map from names to an address or a list of them. */
export function fakeLookup(hosts) {
  return (hostname, _options, callback) => {
    const found = [hosts[hostname] ?? []].flat().map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
    const error = found.length ? null : Object.assign(new Error(`no ${hostname}`), { code: 'ENOTFOUND' });
    setImmediate(callback, error, found);
  };
}

export function selfSigned() {
  const command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -';
  const pem = execFileSync('openssl', command.split(' '), { stdio: 'pipe' });
  return { key: pem, cert: pem };
}
