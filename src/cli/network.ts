import type { Command } from 'commander';
import { UsageError } from '../base/errors.ts';
import { type ClientOptions, NET_DEFAULTS } from '../net/options.ts';
import { warn } from './report.ts';
import { duration, wholeNumber } from './values.ts';

/** What `addNetworkOptions` gives an action. */
export interface NetworkFlags
  extends Pick<
    ClientOptions,
    | 'userAgent'
    | 'auth'
    | 'timeout'
    | 'retries'
    | 'maxRedirects'
    | 'allowPrivate'
    | 'proxy'
    | 'insecure'
    | 'allowStatus'
  > {
  header?: string[];
  cookies?: string;
  maxPageBytes?: number;
}

export const NETWORK_GROUP = 'Network options:';

/** The options of the HTTP client. `addInputOptions` includes them. */
export function addNetworkOptions(command: Command): Command {
  const { userAgent, timeout, retries, maxRedirects } = NET_DEFAULTS;
  return command
    .optionsGroup(NETWORK_GROUP)
    .option('--header <line>', "send 'Name: value' to the sites that you name; may be repeated", collect)
    .option('--user-agent <text>', `what to call this client (default: ${userAgent})`)
    .option('--auth <user:password>', 'basic authentication, for the sites that you name')
    .option('--cookies <file>', 'send the cookies of a cookies.txt file')
    .option('--timeout <seconds>', `for each request in all; 0 is no limit (default: ${timeout / 1000})`, duration)
    .option('--retries <count>', `for failures that may pass (default: ${retries})`, wholeNumber)
    .option('--max-redirects <count>', `redirects to follow (default: ${maxRedirects})`, wholeNumber)
    .option('--allow-status <list>', 'read pages that come with these error statuses, such as 404,500', statuses)
    .option('--proxy <url>', 'use this proxy (default: from http_proxy and https_proxy)')
    .option('--insecure', 'accept any TLS certificate')
    .option('--allow-private', 'let links and redirects lead to private and local addresses')
    .optionsGroup('');
}

/** The options for `createClient`. `namedUrls` are those that the user gave: they may be private, and get the credentials. */
export function clientOptions(flags: NetworkFlags, namedUrls: readonly string[]): ClientOptions {
  const { userAgent, auth, timeout, retries, maxRedirects, allowPrivate, proxy, insecure, maxPageBytes } = flags;
  return {
    ...{ userAgent, auth, timeout, retries, maxRedirects, allowPrivate, proxy, insecure, maxPageBytes, namedUrls },
    headers: flags.header && headersOf(flags.header),
    cookiesFile: flags.cookies,
    allowStatus: flags.allowStatus,
    onWarning: warn,
  };
}

function statuses(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...text.split(/\s*,\s*/).map(wholeNumber)];
}

export function collect(line: string, earlier: string[] = []): string[] {
  return [...earlier, line];
}

/** Checked here because commander's messages would repeat the value, which may be secret. */
function headersOf(lines: string[]): Record<string, string> {
  const headers = new Map<string, string>();
  for (const line of lines) {
    const colon = line.indexOf(':');
    if (colon < 1) throw new UsageError("--header needs a name, a colon and a value, such as 'Accept-Language: de'");
    const name = line.slice(0, colon).trim().toLowerCase();
    const value = line.slice(colon + 1).trim();
    const earlier = headers.get(name);
    headers.set(name, earlier === undefined ? value : `${earlier}${name === 'cookie' ? ';' : ','} ${value}`);
  }
  return Object.fromEntries(headers);
}
