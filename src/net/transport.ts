import type { Socket } from 'node:net';
import { buildConnector, type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici';
import { UsageError } from '../base/errors.ts';
import { AddressRules } from './addresses.ts';
import { type ClientOptions, NET_DEFAULTS } from './options.ts';
import { Pools } from './pools.ts';
import { withoutCredentials } from './target.ts';

const POOL_OPTIONS = {
  // undici's timeouts measure silences, which a slow drip avoids. Each exchange has a deadline instead.
  headersTimeout: 0,
  bodyTimeout: 0,
  maxHeaderSize: NET_DEFAULTS.maxHeaderBytes,
  // A server may offer ten minutes, and behind a proxy nothing else closes the sockets of a wide crawl.
  keepAliveMaxTimeout: 4000,
};

/** Kept-alive connections, all opened under one set of address rules. Idle ones do not hold the process. */
export class Transport {
  readonly rules: AddressRules;
  readonly dispatcher: Dispatcher;
  /** Whether a request may go through a proxy, which then makes the connection that we would have checked. */
  readonly proxied: boolean;
  private readonly connecting = new Set<Socket>();
  private exchanges = 0;

  constructor(options: ClientOptions) {
    this.rules = new AddressRules(options);
    const tls = options.insecure === true ? { rejectUnauthorized: false } : {};
    const timeout = options.timeout ?? NET_DEFAULTS.timeout;
    const socket = { timeout, lookup: this.rules.lookup, autoSelectFamilyAttemptTimeout: NET_DEFAULTS.addressTimeout };
    const connect = this.guarded(buildConnector({ ...tls, ...socket }));
    const factory = (origin: string | URL, given: object) => new Pool(origin, { ...given, ...POOL_OPTIONS });
    const proxies = proxySettings(options);
    this.proxied = Boolean(proxies.httpProxy || proxies.httpsProxy);
    this.dispatcher = this.proxied
      ? new EnvHttpProxyAgent({
          ...proxies,
          connect,
          factory,
          requestTls: tls,
          // Many proxies tunnel only to port 443.
          proxyTunnel: false,
          clientFactory: (origin, given) => new Pool(origin, { ...given, headersTimeout: Math.min(timeout, 2 ** 30) }),
        })
      : new Pools((origin) => factory(origin, { connect }));
  }

  enter(): void {
    this.exchanges++;
  }

  /** undici cannot take back a request that waits for its connection, which would then hold the process. */
  leave(): void {
    if (--this.exchanges > 0) return;
    for (const socket of this.connecting) socket.destroy(new Error('no request waits for it'));
  }

  private guarded(open: buildConnector.connector): buildConnector.connector {
    return (target, callback) => {
      const refusal = this.rules.refuseByName(target.hostname);
      if (refusal) return queueMicrotask(() => callback(refusal, null));
      // The connector returns its socket, though its type does not say so.
      const socket = open(target, (...outcome) => {
        this.connecting.delete(socket);
        callback(...outcome);
      }) as unknown as Socket;
      this.connecting.add(socket);
    };
  }
}

let latest: { key: string; lookup: ClientOptions['lookup']; transport: Transport } | undefined;

/** Lets successive clients with the same rules share connections, as in a loop over `fetchDocument`. */
export function transportFor(options: ClientOptions): Transport {
  const { allowPrivate, namedUrls, insecure, timeout, lookup } = options;
  if (namedUrls || options.isNamedHost) return new Transport(options);
  const key = JSON.stringify([allowPrivate, insecure, timeout, proxySettings(options)]);
  if (latest?.key !== key || latest.lookup !== lookup) latest = { key, lookup, transport: new Transport(options) };
  return latest.transport;
}

function proxySettings({ proxy }: ClientOptions) {
  const variable = (name: string) => process.env[name] || process.env[name.toUpperCase()] || '';
  const proxyFor = (scheme: string) => proxyUrl(proxy ?? (variable(`${scheme}_proxy`) || variable('all_proxy')));
  return { httpProxy: proxyFor('http'), httpsProxy: proxyFor('https'), noProxy: variable('no_proxy') };
}

function proxyUrl(setting: string | false): string {
  if (!setting) return '';
  const url = URL.parse(setting.includes('://') ? setting : `http://${setting}`);
  if (url && /^(https?|socks5?):$/.test(url.protocol)) return url.href;
  throw new UsageError(`the proxy ${withoutCredentials(setting)} is not an http:, https: or socks5: URL`);
}
