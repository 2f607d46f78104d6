import { once } from 'node:events';
import http from 'node:http';
import fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { parse } from '../../src/dom/document.ts';
import { HttpClient } from '../../src/net/client.ts';
import { formRequest } from '../../src/run/forms/index.ts';
import { chromiumTest } from '../support/chromium.js';

const FORMS = Number(process.env.FORMS ?? 40);
const one = fc.constantFrom;
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));
const many = (part, maxLength) => fc.array(part, { maxLength, size: 'max' }).map((all) => all.join(''));
const maybe = (part, odds = 2) => fc.oneof({ arbitrary: part, weight: 1 }, { arbitrary: one(''), weight: odds - 1 });
const flag = (name, odds) => maybe(one(` ${name}`), odds);

// Written as references, so that the page is the same bytes in any encoding.
const text = many(
  one(
    'a',
    '7',
    ' ',
    '&amp;',
    '=',
    '+',
    '%',
    '~*',
    '&quot;',
    '&#10;',
    '&#13;',
    '&#233;',
    '&#1078;',
    '&#26085;',
    '&#128512;',
  ),
  4,
);
const name = joined(' name="', fc.oneof(one('a', 'b', 'c[]', '_charset_'), text), '"');
const value = maybe(joined(' value="', fc.oneof(text, one('3', '2024-02-30', '2024-02-03', '#AB12CD')), '"'));
const common = joined(name, flag('disabled', 8), maybe(one(' form=f', ' form=none'), 8));
const type = one(
  'text',
  'hidden',
  'password',
  'checkbox',
  'radio',
  'radio',
  'number',
  'date',
  'url',
  'file',
  'range',
  'submit',
  'reset',
  'odd',
);
const option = joined('<option', value, flag('selected', 3), flag('disabled', 5), '>', text, '</option>');
const control = fc.oneof(
  { weight: 5, arbitrary: joined('<input type=', type, common, value, flag('checked'), '>') },
  { weight: 1, arbitrary: joined('<textarea', common, '>', text, '</textarea>') },
  {
    weight: 1,
    arbitrary: joined(
      '<select',
      common,
      flag('multiple', 3),
      '>',
      many(option, 3),
      maybe(joined('<optgroup disabled>', option)),
      '</select>',
    ),
  },
);
const controls = many(
  fc.oneof(
    { weight: 6, arbitrary: control },
    { weight: 1, arbitrary: joined('<fieldset disabled><legend>', control, '</legend>', control, '</fieldset>') },
  ),
  8,
);
const settings = (prefix, odds) =>
  joined(
    maybe(joined(` ${prefix}method=`, one('post', 'POST', 'post', 'get', 'odd')), odds),
    maybe(joined(` ${prefix}enctype=`, one('multipart/form-data', 'MULTIPART/form-data', 'text/plain', 'odd')), odds),
    maybe(joined(` ${prefix}action=`, one('""', '/to', 'to?x=&#233;#part', '" ?y=1 "')), odds),
  );
const button = joined(
  one('<button', '<input type=submit', '<input type=image'),
  ' id=go',
  maybe(name),
  value,
  settings('form', 5),
  '></button>',
);
const start = joined(
  '<form id=f novalidate target=answer',
  settings('', 1),
  maybe(one(' accept-charset=utf-8', ' accept-charset="odd koi8-r"'), 5),
  '>',
);
const page = joined(
  '<!doctype html><iframe name=answer></iframe>',
  maybe(one('<base href=/base/>'), 4),
  fc.oneof(
    joined(maybe(control), start, controls, button, controls, '</form>', maybe(control)),
    joined('<table>', start, '<tr><td>', controls, button, '</td></tr></form><tr><td>', control, '</table>'),
    joined('<div>', start, controls, '</div>', controls, button, '</form>', control),
  ),
);

chromiumTest(
  'generated forms are sent as Chromium sends them',
  async (tab) => {
    let current;
    let onRequest;
    const server = http.createServer(async (request, response) => {
      if (request.url === '/favicon.ico') return response.end();
      if (current) {
        response.writeHead(200, { 'content-type': current.contentType }).end(current.html);
        current = undefined;
        return;
      }
      const body = Buffer.concat(await request.toArray()).toString('latin1');
      const { 'content-type': type = '', origin } = request.headers;
      const plain = (text) => text.replaceAll(/boundary=(.*)/.exec(type)?.[1] ?? 'BOUNDARY', 'BOUNDARY');
      response.writeHead(204).end();
      onRequest({
        method: request.method,
        url: request.url.replace(/\?$/, ''),
        origin,
        type: plain(type),
        body: plain(body),
      });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}/folder/page?old=1`;
    const client = new HttpClient({ allowPrivate: true });
    const received = async (send) => (await Promise.all([new Promise((resolve) => (onRequest = resolve)), send()]))[0];
    const cases = fc.tuple(page, one('utf-8', 'windows-1252', 'windows-1251', 'shift_jis'));
    for (const [html, charset] of fc.sample(cases, { seed: 17, numRuns: FORMS })) {
      // Against the standard, Chromium then picks the body's format by the form's method and not the button's.
      if (html.includes(' enctype=text/plain') && html.includes('formmethod')) continue;
      const contentType = `text/html; charset=${charset}`;
      current = { html, contentType };
      await tab.goto(url);
      const expected = await received(() => tab.evaluate(() => document.getElementById('go').click()));
      const request = formRequest(parse(Buffer.from(html), { url, contentType }), { submit: '#go' });
      const actual = await received(() => client.transmit(JSON.parse(JSON.stringify(request))));
      expect.soft(actual, `${charset} ${html}`).toEqual(expected);
    }
  },
  180_000,
);
