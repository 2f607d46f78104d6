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

export interface Proxies {
  http: ProxyServer | undefined;
  /** That of `http` where no other is set. */
  https: ProxyServer | undefined;
  /** Hosts that are reached directly, as `no_proxy` lists them. */
  exempt: string[];
}

export function proxiesOf({ proxy }: ClientOptions): Proxies {
  const variable = (name: string) => process.env[name] || process.env[name.toUpperCase()] || '';
  const serverFor = (scheme: string) => proxyServer(proxy ?? (variable(`${scheme}_proxy`) || variable('all_proxy')));
  const http = serverFor('http');
  const exempt =
    variable('no_proxy')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return { http, https: serverFor('https') ?? http, exempt };
}

export function proxyFor(origin: string, { http, https, exempt }: Proxies): ProxyServer | undefined {
  const { protocol, hostname, port } = new URL(origin);
  const isSecure = protocol === 'https:';
  const spellings = [hostname, bareHost(hostname), `${hostname}:${port || (isSecure ? 443 : 80)}`];
  const covers = (entry: string) =>
    entry === '*' || spellings.some((name) => `.${name}`.endsWith(entry.replace(/^(\*?\.)?/, '.')));
  if (exempt.some(covers)) return undefined;
  return isSecure ? https : http;
}

function proxyServer(setting: string | false): ProxyServer | undefined {
  if (!setting) return undefined;
  const url = URL.parse(setting.includes('://') ? setting : `http://${setting}`);
  if (!url?.hostname || !/^(https?|socks(5h?)?):$/.test(url.protocol)) {
    throw new UsageError(`the proxy ${withoutCredentials(setting)} is not an http:, https: or socks5: URL`);
  }
  const [user, password] = [percentDecoded(url.username), percentDecoded(url.password)];
  url.username = '';
  url.password = '';
  return { url, login: user || password ? { user, password } : undefined };
}
