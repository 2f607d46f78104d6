import http from 'node:http';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { reply, serve } from './server.js';

/**
 * A real HTTP proxy that sends every request and tunnel to `site`, whatever host is named. `passed` lists those hosts.
 * Its `fault` can be set to a status to answer with, or to 'silent'. `close()` and `reopen()` stop and start it.
 */
export async function proxyTo(site) {
  const proxy = await serve((request, response) => {
    const { method, headers } = request;
    if (proxy.fault === 'silent') return;
    if (proxy.fault) return reply('proxy error', {}, proxy.fault)(request, response);
    const { hostname, pathname, search } = new URL(request.url);
    proxy.passed.push(hostname);
    const onward = { port: site.port, host: '127.0.0.1', path: pathname + search, method, agent: false };
    http
      .request({ ...onward, headers: { ...headers, via: proxy.port } }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      )
      .on('error', () => response.writeHead(502).end())
      .end(proxy.requests.findLast((seen) => seen.headers === headers).body);
  });
  proxy.server.on('connect', (request, socket) => {
    socket.on('error', () => {});
    if (proxy.fault === 'silent') return;
    if (proxy.fault) return socket.end(`HTTP/1.1 ${proxy.fault} No\r\n\r\n`);
    proxy.passed.push(request.url.split(':')[0]);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, net.connect(site.port, '127.0.0.1'), socket, () => {});
  });
  const reopen = () => new Promise((resolve) => proxy.server.listen(proxy.port, '127.0.0.1', resolve));
  return Object.assign(proxy, { passed: [], reopen });
}
