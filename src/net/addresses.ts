import dns, { type LookupAddress, type LookupOptions } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Refusal } from './fetch-error.ts';
import type { ClientOptions } from './options.ts';
import { bareHost } from './target.ts';

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

/** IPv6 ranges that lead to an IPv4 address, and the byte at which they hold it. */
const IPV4_CARRIERS = [
  { range: ipaddr.IPv6.parseCIDR('::ffff:0:0/96'), at: 12 }, // IPv4-mapped
  { range: ipaddr.IPv6.parseCIDR('64:ff9b::/96'), at: 12 }, // NAT64
  { range: ipaddr.IPv6.parseCIDR('2002::/16'), at: 2 }, // 6to4
];

/** Whether an IP address belongs to the open internet. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  if (address instanceof ipaddr.IPv6) {
    const carrier = IPV4_CARRIERS.find(({ range }) => address.match(range));
    if (carrier) return isPublicAddress(address.toByteArray().splice(carrier.at, 4).join('.'));
    if (!address.match(GLOBAL_IPV6)) return false;
  }
  return address.range() === 'unicast';
}

/** Decides which hosts may be reached. Hosts are as `URL` spells them, which settles odd forms such as 0x7f.1. */
export class AddressRules {
  private readonly allowPrivate: boolean;
  private readonly namedHosts = new Set<string>();
  private readonly isNamedHost: ClientOptions['isNamedHost'];
  private readonly resolver: LookupFunction;

  constructor({ allowPrivate, namedUrls = [], isNamedHost, lookup = dns.lookup }: ClientOptions) {
    this.allowPrivate = allowPrivate === true;
    this.isNamedHost = isNamedHost;
    this.resolver = lookup;
    for (const url of namedUrls) this.namedHosts.add(bareHost(URL.parse(url)?.hostname ?? ''));
  }

  /** The refusal of a host that is private by its spelling alone. Sockets do not look up IP addresses. */
  refuseByName(hostname: string): Refusal | undefined {
    const host = bareHost(hostname);
    const isPrivate = isIP(host) ? !isPublicAddress(host) : /(^|\.)localhost$/.test(host);
    return isPrivate && !this.trusts(host) ? refusal(`${host} is`) : undefined;
  }

  /** For sockets: they connect to the very addresses that were checked, so a second DNS answer cannot differ. */
  readonly lookup: LookupFunction = (hostname, options, callback) => {
    this.resolve(hostname, options).then(
      (found) => (options.all ? callback(null, found) : callback(null, found[0].address, found[0].family)),
      (error) => callback(error, []),
    );
  };

  /** For connections that others make, such as a proxy or a browser. A name that we cannot resolve passes. */
  async refuse(hostname: string): Promise<Refusal | undefined> {
    const host = bareHost(hostname);
    const byName = this.refuseByName(host);
    if (byName || isIP(host) || this.trusts(host)) return byName;
    return this.resolve(hostname, {}).then(
      () => undefined,
      (error) => (error instanceof Refusal ? error : undefined),
    );
  }

  private async resolve(hostname: string, options: LookupOptions): Promise<LookupAddress[]> {
    const found = await new Promise<LookupAddress[]>((resolve, reject) => {
      this.resolver(hostname, { ...options, all: true }, (error, answer) => {
        if (error) reject(error);
        else resolve(typeof answer === 'string' ? [{ address: answer, family: isIP(answer) }] : answer);
      });
    });
    if (found.length === 0) throw Object.assign(new Error(`no address for ${hostname}`), { code: 'ENOTFOUND' });
    // One private address spoils the answer, as the socket may fall back on any of them.
    const barred = this.trusts(bareHost(hostname)) ? undefined : found.find(({ address }) => !isPublicAddress(address));
    if (barred) throw refusal(`${hostname} leads to ${barred.address},`);
    return found;
  }

  trusts(host: string): boolean {
    return this.allowPrivate || this.namedHosts.has(host) || this.isNamedHost?.(host) === true;
  }
}

function refusal(subject: string): Refusal {
  const reason = `${subject} a private or local address; allow it with \`allowPrivate\``;
  return new Refusal({ kind: 'private-address', reason });
}
