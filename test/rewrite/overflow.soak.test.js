import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clean, truncate } from '../../src/rewrite/index.ts';
import { chromiumTest } from '../support/chromium.js';
import { runs } from '../support/tag-soup.js';
import { HOSTS, hostPage } from './judge.js';

const SLOW = 120_000;
const outputs = (html) => [clean(html), truncate(html, { chars: 5000 })];
const styled = (style, tag = 'span', text = 'Wg') => `<${tag} style="${style}">${text}</${tag}>`;
const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=';

const OVERFLOWING = [
  styled('border:100px solid red'),
  styled('border:15px solid red'),
  styled('padding:1in 0;background:red', 'a'),
  styled('display:inline;border-top:90px solid', 'div'),
  styled('outline:90px solid red'),
  styled('box-shadow:0 0 0 90px red;text-shadow:0 90px'),
  styled('font-size:100px;background:red'),
  styled('text-decoration:underline 100px red'),
  styled('letter-spacing:100px', 'b', 'abcdefgh'),
  styled('white-space:nowrap', 'p', 'a b '.repeat(50)),
  styled('width:1000px;background:red', 'div'),
  styled('width:100%;padding:50px;background:red', 'div'),
  styled('background:red', 'span', '&nbsp;'.repeat(150)),
  styled('display:flex', 'div', '<p>words</p>'.repeat(20)),
  styled('margin:0 -90px;background:red', 'div'),
  styled("list-style-type:'a long marker'", 'ul', '<li>a'),
  styled('padding:0', 'ol', '<li>a'),
  `<div style="border:90px solid red">${'<div style="border:inherit">'.repeat(3)}a`,
  `${'<div style="margin-left:90px">'.repeat(4)}a`,
  `${'<span style="font-size:larger">'.repeat(15)}Wg`,
  `${'<span style="font-size:150%">'.repeat(6)}Wg`,
  `${'<big>'.repeat(15)}Wg`,
  `${'<h1><span>'.repeat(4)}Wg`,
  `${'<blockquote>'.repeat(10)}a`,
  '<font size=7 style="background:red">Wg</font>',
  '<ul style="display:inline"><li>a</ul>',
  '<ol><li dir=rtl>a</ol>',
  '<ol start=-2000000000><li>a</ol>',
  '<table width=5000 bgcolor=red><td>a</table>',
  '<table border=900><td>a</table>',
  '<table cellpadding=300 bgcolor=red><td>a</table>',
  '<table cellspacing=200><td>a<td>b</table>',
  `<table bgcolor=red>${'<td>cell'.repeat(30)}</table>`,
  '<hr width=300% size=40 color=red>',
  `<img src="${PIXEL}" width=5000 height=20>`,
  `<img src="${PIXEL}" border=400>`,
  '<svg width=90em height=20><rect width=5000 height=20 /></svg>',
  `<mark>${'W'.repeat(60)}</mark>`,
];

const DECLARATIONS =
  `background:red;border:9px solid;border-left:60px solid;padding:12px;padding-left:90px;margin-left:25%;
  margin:0 70px;font-size:3em;font-size:xxx-large;line-height:1;vertical-align:90px;text-indent:90px;width:100%;width:200px;
  display:inline;display:block;display:table-cell;display:list-item;direction:rtl;text-align:right;white-space:pre`.split(
    /;\s*/,
  );
const nested = fc
  .array(
    fc.tuple(fc.constantFrom('span', 'div', 'sup', 'ul', 'li', 'h2'), fc.subarray(DECLARATIONS, { maxLength: 2 })),
    {
      maxLength: 5,
    },
  )
  .map((layers) => layers.reduce((inner, [tag, style]) => styled(style.join(';'), tag, inner), 'ab cd'));

chromiumTest(
  'default output changes no pixel outside its container',
  async (page) => {
    await page.setViewportSize({ width: 700, height: 2000 });
    await page.setContent('<!DOCTYPE html><body style="margin:0;font:16px/22px sans-serif">');
    // A cover hides each container, so that only what is outside shows.
    const paints = async (fragments) => {
      await page.evaluate((fragments) => {
        const slot = (
          html,
        ) => `<div style="position:relative;width:300px;margin:30px auto"><div style="display:flow-root">${html}</div>
          <div style="position:absolute;inset:-3px;background:white"></div></div>`;
        document.body.innerHTML = fragments.map(slot).join('');
      }, fragments);
      const png = (await page.screenshot({ fullPage: true })).toString('base64');
      return page.evaluate(async (png) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
        const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
        canvas.drawImage(image, 0, 0);
        return canvas.getImageData(0, 0, image.width, image.height).data.some((value) => value !== 255);
      }, png);
    };
    const inputs = [...OVERFLOWING, `a${'\u030d'.repeat(40)}`, ...fc.sample(nested, runs(200))];
    for (let at = 0; at < inputs.length; at += 20) {
      const group = inputs.slice(at, at + 20);
      if (!(await paints(group.flatMap(outputs)))) continue;
      for (const html of group) expect(await paints(outputs(html)), html).toBe(false);
    }
    await page.setViewportSize({ width: 700, height: 200 });
    for (const html of OVERFLOWING) expect(await paints([html]), `as it came: ${html}`).toBe(true);
  },
  SLOW,
);

test.each([
  '<p style="margin:1em 0;color:red;font-size:14px">a <span style="background:#ff0;padding:1px">b</span></p>',
  '<blockquote><ul><li><h3>a</h3></li></ul></blockquote><img src="a.png" width="640" height="480">',
  '<table width="100%"><tbody><tr><td>a</td></tr></tbody></table>',
])('%s needs no box', (html) => {
  expect(outputs(html)).toEqual([html, html]);
});

test('only a default fragment gets the box, and only once', () => {
  const html = '<p style="width:900px">a</p>';
  const boxed = `<div style="overflow:auto">${html}</div>`;
  expect([...outputs(html), ...outputs(boxed)]).toEqual(Array(4).fill(boxed));
  expect(clean(html, { trusted: true })).toBe(html);
  expect(clean(html, { document: true })).toContain(`<body>${html}</body>`);
  expect(clean(styled('color:red;border:100px solid'))).toBe(styled('color:red'));
});

chromiumTest(
  'output for input nested over 512 deep leaves every host as it was, and keeps its text',
  async (page) => {
    const units = [
      '<div>',
      '<b>',
      '<table><td>',
      '<b><table><td>',
      '<dd><li>',
      '<li><section>',
      '<svg><foreignObject>',
    ];
    const fragments = units.flatMap((unit) => outputs(`${`${unit}a `.repeat(700)}<p>z`));
    const results = await page.evaluate(
      ([pages, empty]) => {
        const read = (html) => {
          const parsed = new DOMParser().parseFromString(html, 'text/html');
          const slot = parsed.getElementById('slot');
          const text = slot.textContent.replace(/\s/g, '');
          const isTooDeep = slot.querySelector(`:scope${' > *'.repeat(300)}`) !== null;
          slot.replaceChildren();
          return { text, isTooDeep, host: parsed.documentElement.outerHTML };
        };
        const compared = ({ host, ...rest }, index) => ({ ...rest, isHostKept: host === read(empty[index]).host });
        return pages.flatMap((hosts) => hosts.map(read).map(compared));
      },
      [fragments.map((html) => HOSTS.map((host) => hostPage(host, html))), HOSTS.map((host) => hostPage(host, ''))],
    );
    expect(results).toEqual(results.map(() => ({ text: `${'a'.repeat(700)}z`, isTooDeep: false, isHostKept: true })));
  },
  SLOW,
);
