// Which proxy serves which origin. undici's own reading of the environment drops some logins, and fails on others.
import { unescape as percentDecoded } from 'node:querystring';
import { UsageError } from '../base/errors.ts';
import type { ClientOptions } from './options.ts';
import { bareHost, withoutCredentials } from './target.ts';

export interface ProxyServer {
  /** Without the login. */
  url: URL;
  login: { user: string; password: string } | undefined;
}

export interface Proxies<Pool = ProxyServer[]> {
  http: Pool | undefined;
  /** That of `http` where no other is set. */
  https: Pool | undefined;
  /** Hosts that are reached directly, as `no_proxy` lists them. */
  exempt: string[];
}

export function proxiesOf({ proxy }: ClientOptions): Proxies {
  const variable = (name: string) => process.env[name] || process.env[name.toUpperCase()] || '';
  const poolFor = (scheme: string) => proxyServers(proxy ?? (variable(`${scheme}_proxy`) || variable('all_proxy')));
  const http = poolFor('http');
  const exempt =
    variable('no_proxy')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return { http, https: poolFor('https') ?? http, exempt };
}

export function proxyFor<Pool>(origin: string, { http, https, exempt }: Proxies<Pool>): Pool | undefined {
  const { protocol, hostname, port } = new URL(origin);
  const isSecure = protocol === 'https:';
  const spellings = [hostname, bareHost(hostname), `${hostname}:${port || (isSecure ? 443 : 80)}`];
  const covers = (entry: string) =>
    entry === '*' || spellings.some((name) => `.${name}`.endsWith(entry.replace(/^(\*?\.)?/, '.')));
  if (exempt.some(covers)) return undefined;
  return isSecure ? https : http;
}

function proxyServers(setting: ClientOptions['proxy']): ProxyServer[] | undefined {
  if (!setting) return undefined;
  const pool = [...new Set([setting].flat())];
  // To go on without a proxy would show the sites this machine's address.
  if (pool.length === 0 || pool.includes('')) throw new UsageError('`proxy` has an empty list or an empty address');
  return pool.map(proxyServer);
}

function proxyServer(setting: string): ProxyServer {
  const url = URL.parse(setting.includes('://') ? setting : `http://${setting}`);
  if (!url?.hostname || !/^(https?|socks(5h?)?):$/.test(url.protocol)) {
    throw new UsageError(`the proxy ${withoutCredentials(setting)} is not an http:, https: or socks5: URL`);
  }
  const [user, password] = [percentDecoded(url.username), percentDecoded(url.password)];
  url.username = '';
  url.password = '';
  return { url, login: user || password ? { user, password } : undefined };
}
