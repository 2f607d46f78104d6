import { once } from 'node:events';
import net from 'node:net';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { isPublicAddress } from '../../src/net/addresses.ts';
import { proxiesOf, proxyFor } from '../../src/net/proxies.ts';
import { fakeLookup, redirect, reply, serve } from '../support/server.js';
import { allClosed, client, failure, textAt } from './helpers.js';

// Only the pure function sees addresses other than those of these tests' servers.
describe('which addresses are public', () => {
  const words = (text) => text.trim().split(/\s+/);

  test.each(
    words(`0.0.0.0 0.1.2.3 127.9.9.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1
      224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.1.2.3 ::ffff:7f00:1
      ::7f00:1 ::ffff:0:7f00:1 64:ff9b::10.1.2.3 64:ff9b:1::1 2002:7f00:1:: 2002:c0a8:101::1 2001::1 nonsense`),
  )('not %s', (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(words('11.2.3.4 172.32.0.1 100.128.0.1 2a00::1 ::ffff:11.2.3.4 64:ff9b::b02:304 2002:b02:304::1'))(
    '%s',
    (address) => expect(isPublicAddress(address)).toBe(true),
  );
});

const GUARDED = { allowPrivate: false };
const barred = async (call) => expect(await failure(call)).toMatchObject({ kind: 'private-address', retryable: false });

describe('the address rules', () => {
  test.each([
    ...['127.0.0.1', '127.1', '2130706433', '0x7f.1', '0177.0.0.1', '127.0.0.1.', '①②⑦.0.0.1', '%31%32%37.0.0.1'],
    ...['[::ffff:127.0.0.1]', 'localhost', 'LOCALHOST.', 'app.localhost', 'a.test'],
  ])('bar %s before connecting', async (host) => {
    const site = await serve(reply('secret'));
    await barred(textAt(site.url('/', host), GUARDED));
    await barred(client(GUARDED).checkAddress(site.url('/', host)));
    expect(site.connections).toBe(0);
  });

  test('let a named host be private, but not one it redirects to', async () => {
    const inner = await serve(reply('secret'));
    const site = await serve({
      '/same': redirect(inner.url('/', 'a.test')),
      '/name': redirect(inner.url('/', 'b.test')),
      '/sub': redirect(inner.url('/', 'sub.a.test')),
      '/ip': redirect(inner.url()),
    });
    const options = { ...GUARDED, namedUrls: ['not a URL', site.url('/', 'A.test')], credentialUrls: [inner.url()] };
    for (const path of ['/name', '/sub', '/ip']) await barred(textAt(site.url(path, 'a.test'), options));
    expect(inner.connections).toBe(0);
    expect(await textAt(site.url('/same', 'a.test'), options)).toBe('secret');
  });

  test('are not passed by a connection that a freer client left open', async () => {
    const site = await serve(reply('secret'));
    await textAt(site.url('/', 'a.test'));
    await barred(textAt(site.url('/', 'a.test'), GUARDED));
    await textAt(site.url('/', 'a.test'), { ...GUARDED, namedUrls: ['http://a.test'] });
    await barred(textAt(site.url('/', 'a.test'), GUARDED));
    expect(site.requests).toHaveLength(2);
  });

  test('bar an answer with one private address among public ones', async () => {
    // checkAddress shares its test with connections, and opens none.
    const lookup = fakeLookup({
      'mixed.test': ['11.2.3.4', '::ffff:127.0.0.1'],
      'public.test': ['11.2.3.4', '2a00::1'],
    });
    await barred(client({ ...GUARDED, lookup }).checkAddress('http://mixed.test/'));
    await expect(client({ ...GUARDED, lookup }).checkAddress('http://public.test/')).resolves.toBeUndefined();
  });

  test('look a name up once for a connection, so the answer checked is the one used', async () => {
    const site = await serve(reply('page'));
    const lookup = vi.fn(fakeLookup({ 'a.test': '127.0.0.1' }));
    await textAt(site.url('/', 'a.test'), { lookup });
    expect(lookup).toHaveBeenCalledTimes(1);
  });
});

describe('proxies', () => {
  afterEach(() => vi.unstubAllEnvs());

  function useEnvironment(variables) {
    for (const name of ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy']) {
      vi.stubEnv(name, undefined);
      vi.stubEnv(name.toUpperCase(), undefined);
    }
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    return { ...GUARDED, proxy: undefined };
  }

  test.each(['http_proxy', 'HTTP_PROXY', 'ALL_PROXY'])('%s is used, and may itself be private', async (name) => {
    const proxy = await serve(reply('proxied', { policy: 'x'.repeat(30_000) }));
    const options = useEnvironment({ [name]: `me:pass@127.0.0.1:${proxy.port}` });
    expect(await textAt('http://far.test/a?b', options)).toBe('proxied');
    expect(proxy.requests[0]).toMatchObject({
      url: 'http://far.test/a?b',
      headers: { host: 'far.test', 'proxy-authorization': `Basic ${btoa('me:pass')}` },
    });
  });

  test.each([
    ['key@', 'key:'],
    ['me:50%off%40@', 'me:50%off@'],
  ])('the login %s is sent as %s', async (written, sent) => {
    const proxy = await serve(reply('proxied'));
    await textAt('http://far.test/', { proxy: `http://${written}127.0.0.1:${proxy.port}` });
    expect(proxy.requests[0].headers['proxy-authorization']).toBe(`Basic ${btoa(sent)}`);
  });

  test.each([
    ['*', 'http://a.test', true],
    ['.a.test', 'http://a.test', true],
    ['*.A.test', 'http://b.a.test:81', true],
    ['a.test', 'http://banana.test', false],
    ['a.test:443', 'https://b.a.test', true],
    ['a.test:443', 'http://a.test', false],
    ['localhost,::1', 'http://[::1]:81', true],
  ])('no_proxy=%s exempts %s: %s', (list, origin, isExempt) => {
    const proxies = proxiesOf(useEnvironment({ http_proxy: 'proxy.test', no_proxy: list }));
    expect(proxyFor(origin, proxies) === undefined).toBe(isExempt);
  });

  /** Takes the login `me:p@ss`, and leads every name to `port`. */
  async function socksProxy(port) {
    const proxy = await serve({});
    proxy.server
      .removeListener('connection', proxy.server.listeners('connection')[0])
      .on('connection', async (socket) => {
        const exchange = async (...answer) => {
          socket.write(Buffer.from(answer));
          return String((await once(socket, 'data'))[0]);
        };
        await once(
          socket.on('error', () => {}),
          'data',
        );
        if (port === undefined) return socket.on('end', () => socket.end());
        if (!(await exchange(5, 2)).endsWith('p@ss')) return socket.end(Buffer.of(1, 1));
        proxy.requests.push(await exchange(1, 0));
        socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        socket.pipe(net.connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
      });
    return proxy;
  }

  test.each([
    ['socks5', 'http'],
    ['socks5h', 'https'],
  ])('%s carries %s, with its login and long headers', async (kind, scheme) => {
    const site = await serve(reply('page', { policy: 'x'.repeat(30_000) }), { tls: scheme === 'https' });
    const { port, requests } = await socksProxy(site.port);
    const options = (password) => ({ proxy: `${kind}://me:${password}@127.0.0.1:${port}`, insecure: true });
    expect(await textAt(`${scheme}://far.test/`, options('p%40ss'))).toBe('page');
    expect(requests).toEqual([expect.stringContaining('far.test')]);
    expect(await failure(textAt(`${scheme}://far.test/`, options('wrong')))).toMatchObject({
      kind: 'proxy',
      retryable: false,
    });
  });

  test('socks5h asks no local resolver, and still bars private addresses', async () => {
    const { port } = await socksProxy((await serve(reply('page'))).port);
    const lookup = vi.fn(GUARDED.lookup);
    const options = { ...GUARDED, lookup, proxy: `socks5h://me:p%40ss@127.0.0.1:${port}` };
    expect(await textAt('http://far.test/', options)).toBe('page');
    await client(options).checkAddress('http://far.test/');
    await barred(textAt(`http://127.0.0.1:${port}/`, options));
    expect(lookup).not.toHaveBeenCalled();
  });

  test('a silent SOCKS proxy is left when the request times out', async () => {
    const proxy = await socksProxy();
    const options = { proxy: `socks5://127.0.0.1:${proxy.port}`, timeout: 200 };
    expect((await failure(textAt('http://far.test/', options))).kind).toBe('timeout');
    await allClosed(proxy);
  });

  test('a private target is barred before the proxy is asked', async () => {
    const proxy = await serve(reply('secret'));
    const options = useEnvironment({ http_proxy: proxy.origin });
    for (const host of ['127.0.0.1', 'a.test', 'app.localhost']) await barred(textAt(proxy.url('/', host), options));
    expect(proxy.connections).toBe(0);
  });

  test('NO_PROXY goes direct, under the address rules', async () => {
    const [proxy, site] = [await serve(reply('proxied')), await serve(reply('direct'))];
    const options = useEnvironment({ http_proxy: proxy.origin, NO_PROXY: 'other.test, a.test' });
    const texts = ['a.test', 'sub.a.test', 'b.test'].map((host) =>
      textAt(site.url('/', host), { ...options, allowPrivate: true }),
    );
    expect(await Promise.all(texts)).toEqual(['direct', 'direct', 'proxied']);

    // A name that is unknown to the first lookup, and private at the second.
    const answers = [fakeLookup({}), fakeLookup({ 'a.test': '127.0.0.1' })];
    await barred(textAt(site.url('/', 'a.test'), { ...options, lookup: (...query) => answers.shift()(...query) }));
  });

  test('https goes through a tunnel, verified, and the site never sees the login of the proxy', async () => {
    const [proxy, site] = [await serve({}), await serve(reply('tunnelled'), { tls: true })];
    proxy.server.on('connect', async (_request, socket) => {
      const onward = net.connect(site.port, '127.0.0.1').on('error', () => {});
      await once(onward, 'connect');
      socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    const options = useEnvironment({ https_proxy: `http://me:pass@127.0.0.1:${proxy.port}` });
    expect((await failure(textAt('https://far.test/', options))).kind).toBe('tls');
    expect(await textAt('https://far.test/', { ...options, insecure: true })).toBe('tunnelled');
    expect(site.requests[0].headers).not.toHaveProperty('proxy-authorization');
  });

  test('a proxy that refuses is named as the cause', async () => {
    const proxy = await serve(reply('no', {}, 407));
    proxy.server.on('connect', (_request, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
    const options = { proxy: proxy.origin };
    expect((await failure(textAt('http://far.test/', options))).reason).toMatch(/^the proxy answered HTTP 407/);
    expect((await failure(textAt('https://far.test/', options))).reason).toMatch(/^the proxy answered HTTP 403/);
    await proxy.close();
    expect((await failure(textAt('http://far.test/', options))).reason).toMatch(/refused.*proxy/);
  });
});
