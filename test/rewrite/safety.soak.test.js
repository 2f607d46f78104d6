import fc from 'fast-check';
import { parseFragment, serialize } from 'parse5';
import { expect, test } from 'vitest';
import { clean, truncate } from '../../src/rewrite/index.ts';
import { chromiumTest } from '../support/chromium.js';
import { runs } from '../support/tag-soup.js';
import { ACTIVE_ELEMENT, activeSoup, descendants, HOSTS, hostPage, isActiveAttribute, skeleton } from './judge.js';

const SLOW = 120_000;
const outputs = (html, chars, trusted) => [clean(html, { trusted }), truncate(html, { chars, trusted })];
const inputs = fc.tuple(activeSoup, fc.nat(12));
const EMPTY = HOSTS.map((host) => skeleton(host, ''));

test(
  'default output has nothing active, and leaves every host as it was',
  () => {
    const property = fc.property(inputs, ([html, chars]) => {
      for (const output of outputs(html, chars)) {
        const nodes = [...descendants(parseFragment(output))];
        expect(
          nodes.filter((node) => ACTIVE_ELEMENT.test(node.tagName) || node.attrs?.some(isActiveAttribute)),
        ).toEqual([]);
        expect(HOSTS.map((host) => skeleton(host, output))).toEqual(EMPTY);
      }
    });
    fc.assert(property, runs(400));
  },
  SLOW,
);

test(
  'default output is parsed as it is written',
  () => {
    const tags = (html) => html.match(/<[^\s>]+/g);
    const property = fc.property(inputs, ([html, chars]) => {
      for (const output of outputs(html, chars)) expect(tags(serialize(parseFragment(output)))).toEqual(tags(output));
    });
    fc.assert(property, runs(1000));
  },
  SLOW,
);

test.each([
  ['<li>a<li>b', '<ul><li>a</li><li>b</li></ul>'],
  ['<dd>a</dd> <dt>b</dt> c', '<dl><dd>a</dd> <dt>b</dt></dl> c'],
  ['<p>a<object><div>b</div></object>c', '<div>a<div>b</div>c</div>'],
  ['<a href=1>a<object><a href=2>b</a></object></a>', '<a href="1">ab</a>'],
  ['<plaintext><b>', '<pre>&lt;b&gt;</pre>'],
  ['<form action=x>a<input><button>b</button></form>', '<div>a  b </div>'],
  ['from<input>to', 'from to'],
  ['<img data-src=a.png data-srcset="b.png 2x" data-id=1>', '<img data-src="a.png" data-srcset="b.png 2x">'],
  ['<img data-src="javascript:a()"><p data-src=a.js>x', '<img><p>x</p>'],
  ['<img style="width:9px;height:6px"><p style="height:1px">x', '<img style="width:9px;height:6px"><p>x</p>'],
  ['<td>12<td>34', '<table><tbody><tr><td>12</td><td>34</td></tr></tbody></table>'],
  [
    '<thead><tr><th>a</thead><tr><td>b</tr></tbody>c',
    '<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>b</td></tr></tbody></table>c',
  ],
  ['<h2 id=a><a href=#a target=_top>x</a></h2>', '<h2 id="user-content-a"><a href="#user-content-a">x</a></h2>'],
  [
    '<i style="color:rgb(1,2,3);position:fixed;margin:-1px;margin:500%;padding:999px">',
    '<i style="color:rgb(1,2,3)"></i>',
  ],
  ['<img align=left src="data:image/png;base64,AA" srcset="a,w:1.png 2x">', '<img src="data:image/png;base64,AA">'],
  ['<img srcset="/a,w:1.png 2x">', '<img srcset="/a,w:1.png 2x">'],
  ['<svg transform="scale(9)"><path fill="url(#g)"/></svg>', '<svg><path fill="url(#user-content-g)"></path></svg>'],
  ['<!--[if IE]><script>x</script><![endif]-->', '<!--[if IE]&gt;&lt;script&gt;x&lt;/script&gt;&lt;![endif]-->'],
])('%s is made safe', (html, expected) => {
  expect(clean(html)).toBe(expected);
});

test('trusted output keeps what is active, and links can be left out', () => {
  const html = '<form><a href="javascript:x()" onclick="y()">a</a><iframe src="b"></iframe><embed src="c"></form>';
  expect(outputs(html, 9, true)).toEqual([html, html]);
  expect(truncate('<a href=x>a <b>b</b></a>', { chars: 9, links: false })).toBe('a <b>b</b>');
});

test(
  'output for a very deep input stays in its host',
  () => {
    for (const unit of ['<table><td>', '<ul><li><div>', '<svg><foreignObject><p>', '<b><h1>']) {
      const output = clean(`${unit.repeat(300)}x`);
      expect(HOSTS.map((host) => skeleton(host, output))).toEqual(EMPTY);
    }
  },
  SLOW,
);

const offline = (page) => page.route('**/*', (route) => route.abort());

chromiumTest(
  'default output runs no script, even when its links are clicked',
  async (page) => {
    await offline(page);
    const samples = fc.sample(inputs, runs(150));
    const run = (pages) =>
      page.evaluate(async (pages) => {
        const ran = [];
        for (const html of pages) {
          const frame = document.body.appendChild(document.createElement('iframe'));
          const inner = frame.contentDocument;
          inner.open();
          window.ran = frame.contentWindow.ran = () => ran.push(html);
          inner.write(html);
          inner.close();
          for (const link of inner.querySelectorAll('a, area')) link.dispatchEvent(new MouseEvent('click'));
          await new Promise((resolve) => setTimeout(resolve, 20));
          frame.remove();
        }
        return ran;
      }, pages);
    const groups = HOSTS.map((host, index) => {
      const own = samples.filter((_, at) => at % HOSTS.length === index);
      return own.flatMap(([html, chars]) => outputs(html, chars)).map((output) => hostPage(host, output));
    });
    expect(await run(groups.flat())).toEqual([]);
    const control = ['<script>ran()</script>', '<svg><svg onload=ran()>', '<a href=javascript:ran()>'].map((html) =>
      clean(html, { trusted: true }),
    );
    expect(await run(control)).toEqual(control);
  },
  SLOW,
);

chromiumTest(
  'output, trusted or not, leaves every host as Chromium parses it',
  async (page) => {
    await offline(page);
    const cases = fc.sample(inputs, runs(500)).flatMap(([html, chars]) => [
      ...outputs(html, chars).flatMap((output) => HOSTS.map((host, index) => [index, hostPage(host, output)])),
      // A trusted form or <noscript> cannot stand in another.
      ...outputs(html, chars, true).flatMap((output) =>
        HOSTS.slice(0, 4).map((host, index) => [index, hostPage(host, output)]),
      ),
    ]);
    const moved = await page.evaluate(
      ([cases, empty]) => {
        const skeletonOf = (html) => {
          const parsed = new DOMParser().parseFromString(html, 'text/html');
          parsed.getElementById('slot').replaceChildren();
          return parsed.documentElement.outerHTML;
        };
        const expected = empty.map(skeletonOf);
        return cases.filter(([index, html]) => skeletonOf(html) !== expected[index]).slice(0, 3);
      },
      [cases, HOSTS.map((host) => hostPage(host, ''))],
    );
    expect(moved).toEqual([]);
  },
  SLOW,
);

chromiumTest(
  "a teaser that is cut in nested tables does not move the host's layout",
  async (page) => {
    await offline(page);
    const post = `<table><tr><td>Intro<table><tr><td>${'word '.repeat(200)}<td>b</table><td>side</table><p>End`;
    const layout = async (html) => {
      await page.setContent(`<!DOCTYPE html><table style="width:600px;table-layout:fixed"><tr>
      <td><div style="height:200px">${html}</div></td><td id=side>side</td></tr></table><p id=foot>foot`);
      return page.$$eval('#side, #foot', (all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    };
    const expected = await layout('');
    expect(await layout(truncate(post, { chars: 40 }))).toEqual(expected);
    expect(await layout(post.slice(0, 80))).not.toEqual(expected);
  },
  SLOW,
);
