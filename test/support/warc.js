export const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

const fields = (values) => Object.entries(values).map(([name, value]) => `${name}: ${value}\r\n`);

/** A WARC record, written without the product's help. */
export function record(headers, block) {
  const all = { 'Content-Length': Buffer.byteLength(block), ...headers };
  return join('WARC/1.0\r\n', ...fields(all), '\r\n', block, '\r\n\r\n');
}

/** A record with an HTTP response, which is HTML unless `headers` say otherwise. */
export function response(body, headers = {}, { status = 200, ...warcHeaders } = {}) {
  return record(
    {
      'WARC-Type': 'response',
      'WARC-Target-URI': 'https://site.test/',
      'Content-Type': 'application/http; msgtype=response',
      ...warcHeaders,
    },
    join(`HTTP/1.1 ${status} OK\r\n`, ...fields({ 'Content-Type': 'text/html', ...headers }), '\r\n', body),
  );
}
