import type { Socket } from 'node:net';
import { buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { AddressRules } from './addresses.ts';
import { proxyUnreachable } from './failures.ts';
import type { Refusal } from './fetch-error.ts';
import { type ClientOptions, NET_DEFAULTS } from './options.ts';
import { Pools } from './pools.ts';
import { type Proxies, type ProxyServer, proxiesOf, proxyFor } from './proxies.ts';
import { ProxyPool } from './proxy-pool.ts';
import { repairReplies } from './reply-repair.ts';
import { socksConnector } from './socks.ts';

const POOL_OPTIONS = {
  // undici's timeouts measure silences, which a slow drip avoids. Each exchange has a deadline instead.
  headersTimeout: 0,
  bodyTimeout: 0,
  maxHeaderSize: NET_DEFAULTS.maxHeaderBytes,
  // A server may offer ten minutes, for which a wide crawl would keep its sockets.
  keepAliveMaxTimeout: 4000,
};

/** How long a proxy of a pool may take to connect, at most, so that there is time left for another. */
const CONNECT_MS = 10_000;

function openPool(origin: string | URL, given: object): Pool {
  // We and ProxyAgent both give a connector.
  const open = (given as { connect: buildConnector.connector }).connect;
  const connect: buildConnector.connector = (target, callback) =>
    open(target, (...outcome) => {
      if (outcome[1]) repairReplies(outcome[1]);
      callback(...outcome);
    });
  return new Pool(origin, { ...given, ...POOL_OPTIONS, connect });
}

/** Kept-alive connections, all opened under one set of address rules. Idle ones do not hold the process. */
export class Transport {
  readonly rules: AddressRules;
  readonly pools: Pools;
  readonly proxies: Proxies<ProxyPool>;
  /** For a proxy that others can stand in for. */
  readonly connectTimeout: number | undefined;
  private readonly connecting = new Set<Socket>();
  private exchanges = 0;

  /** `proxies` are those of another transport, whose sites are to keep theirs. */
  constructor(options: ClientOptions, proxies = proxyPools(options)) {
    this.rules = new AddressRules(options);
    const timeout = options.timeout ?? NET_DEFAULTS.timeout;
    const connecting = { timeout, ...(options.insecure === true && { rejectUnauthorized: false }) };
    const open = buildConnector({
      ...connecting,
      lookup: this.rules.lookup,
      autoSelectFamilyAttemptTimeout: NET_DEFAULTS.addressTimeout,
    });
    const direct = this.guarded(open);
    this.proxies = proxies;
    if ((proxies.https?.size ?? 0) > 1)
      this.connectTimeout = Math.ceil(Math.min(timeout / 4 || CONNECT_MS, CONNECT_MS));
    this.pools = new Pools((origin, proxy) => {
      if (proxy?.url.protocol.startsWith('http'))
        return httpProxyAgent(proxy, connecting, this.connectTimeout ?? timeout);
      return openPool(origin, { connect: proxy ? this.guarded(socksConnector(proxy, open)) : direct });
    });
  }

  proxyPoolFor({ origin }: URL): ProxyPool | undefined {
    return this.proxies.https && proxyFor(origin, this.proxies);
  }

  /** Checks a URL to which others will connect. With `socks5h:` no name may reach the local resolver. */
  async refuse(url: URL, proxy = this.proxyPoolFor(url)?.serverFor(url)): Promise<Refusal | undefined> {
    return proxy?.url.protocol === 'socks5h:' ? this.rules.refuseByName(url.hostname) : this.rules.refuse(url.hostname);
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

function proxyPools(options: ClientOptions): Proxies<ProxyPool> {
  const { http, https, exempt } = proxiesOf(options);
  const pool = https && new ProxyPool(https);
  return { http: options.proxy ? pool : http && new ProxyPool(http), https: pool, exempt };
}

function httpProxyAgent({ url, login }: ProxyServer, connecting: object, timeout: number): Dispatcher {
  const toProxy = (given: object) => {
    const open = (given as { connect: buildConnector.connector }).connect;
    const connect: buildConnector.connector = (target, callback) =>
      open(target, (...outcome) => (outcome[0] ? callback(proxyUnreachable(outcome[0]), null) : callback(...outcome)));
    return { ...given, connect };
  };
  return new ProxyAgent({
    uri: url.href,
    token: login && `Basic ${Buffer.from(`${login.user}:${login.password}`).toString('base64')}`,
    // It is asked for a pool to the proxy, for plain HTTP, or for a pool of tunnels to the site.
    factory: (origin, given) => openPool(origin, origin === url.href ? toProxy(given) : given),
    proxyTls: { timeout },
    requestTls: connecting,
    // Many proxies tunnel only to port 443.
    proxyTunnel: false,
    clientFactory: (origin, given) =>
      new Pool(origin, { ...toProxy(given), headersTimeout: Math.min(timeout, 2 ** 30) }),
  });
}

let latest: { key: string; lookup: ClientOptions['lookup']; transport: Transport } | undefined;

/** Lets successive clients with the same rules share connections, as in a loop over `fetchDocument`. */
export function transportFor(options: ClientOptions): Transport {
  const { allowPrivate, namedUrls, insecure, timeout, lookup } = options;
  if (namedUrls || options.isNamedHost) return new Transport(options);
  const key = JSON.stringify([allowPrivate, insecure, timeout, proxiesOf(options)]);
  if (latest?.key !== key || latest.lookup !== lookup) latest = { key, lookup, transport: new Transport(options) };
  return latest.transport;
}
