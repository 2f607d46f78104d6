// undici's own SOCKS5 agent is experimental: it takes none of our limits, and a silent proxy holds the process for ever.

import { once } from 'node:events';
import net, { type Socket } from 'node:net';
import type { buildConnector } from 'undici';
import { LONGEST_TIMER } from '../base/limits.ts';
import { ofProxy, proxyUnreachable } from './failures.ts';
import { Refusal } from './fetch-error.ts';
import type { ProxyServer } from './proxies.ts';
import { bareHost } from './target.ts';

const USUAL_PORT = 1080;

/** Connects through the proxy, which looks the name up. Like undici's connectors, the result returns its socket at once. */
export function socksConnector(proxy: ProxyServer, secure: buildConnector.connector): buildConnector.connector {
  return (target, callback) => {
    const socket = net.connect({ ...addressOf(proxy.url, USUAL_PORT), noDelay: true });
    negotiate(socket, proxy, target).then(
      () =>
        target.protocol === 'https:' ? secure({ ...target, httpSocket: socket }, callback) : callback(null, socket),
      (error) => {
        socket.destroy();
        callback(error, null);
      },
    );
    return socket;
  };
}

async function negotiate(socket: Socket, { url, login }: ProxyServer, target: buildConnector.Options): Promise<void> {
  const [{ SocksClient }] = await Promise.all([
    import('socks'),
    once(
      socket.on('error', () => {}),
      'connect',
    ).catch((error) => Promise.reject(proxyUnreachable(error))),
  ]);
  try {
    if (socket.destroyed) throw new Error('Socket closed');
    await SocksClient.createConnection({
      command: 'connect',
      existing_socket: socket,
      proxy: { ...addressOf(url, USUAL_PORT), type: 5, userId: login?.user, password: login?.password },
      destination: addressOf(target, target.protocol === 'https:' ? 443 : 80),
      // Each exchange has a deadline of its own.
      timeout: LONGEST_TIMER,
    });
  } catch (error) {
    // It is not given as the cause: it holds the options, and with them the password.
    const { message } = error as Error;
    const isRefusal = /authentication|invalid/i.test(message);
    const retryable = !isRefusal && !message.includes('NotAllowed');
    const failure = { kind: 'proxy', reason: `the proxy failed: ${message}`, retryable } as const;
    throw new Refusal(isRefusal ? ofProxy(failure) : failure);
  }
}

function addressOf({ hostname, port }: Pick<URL, 'hostname' | 'port'>, usualPort: number) {
  return { host: bareHost(hostname), port: Number(port) || usualPort };
}
