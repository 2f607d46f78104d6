import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { parse, xml } from '../../dist/index.js';
import { sharedTest } from '../support/shared.js';
import { runs, tagSoup } from '../support/tag-soup.js';
import { savedPages } from './judge.js';

/** The elements' namespaces. Throws at the first fault. */
function namespaces(text) {
  const parser = new SaxesParser({ xmlns: true });
  const found = [];
  parser.on('opentag', ({ uri }) => found.push(uri));
  parser.write(text).close();
  return found;
}

test.each([
  ['a<br><p></p>&nbsp;&lt;]]>', 'a<br/><p></p>\u00a0&lt;]]&gt;'],
  ['<o:p 1a=1 a:b="\n" xmlns=x xml:lang=en>', '<o_x003A_p _x0031_a="1" a_x003A_b="&#10;" xml:lang="en"></o_x003A_p>'],
  ['<!--a--b--->\x01\f\ud800', '<!--a- -b- -->\ufffd \ufffd'],
  ['<script>a<b</script><template><i>x</i></template>', '<script>a&lt;b</script><template><i>x</i></template>'],
  [
    '<svg viewbox=0><use xlink:href=#a /></svg>',
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0"><use xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="#a"/></svg>',
  ],
])('%j', (html, body) => {
  const start = '<?xml version="1.0" encoding="UTF-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml"><head></head>';
  expect(xml(`<body>${html}`)).toBe(`${start}<body>${body}</body></html>`);
});

test('any markup gives strict XML, with each element in its namespace', () => {
  const odd = fc.string({
    unit: fc.oneof(
      fc.nat(0xffff).map((code) => String.fromCharCode(code)),
      fc.constantFrom(...':-_x&"'),
    ),
  });
  const property = fc.property(tagSoup, odd, (soup, text) => {
    const html = `<a${text} ${text}="${text}">${text}<!--${text}-->${soup.replaceAll('template', 'div')}`;
    expect(namespaces(xml(html))).toEqual(
      parse(html)
        .css('*')
        .map((node) => node.namespace),
    );
  });
  fc.assert(property, runs(1000));
}, 60_000);

sharedTest(
  'the saved pages give strict XML',
  () => {
    for (const [file, bytes] of savedPages()) expect(namespaces(xml(bytes)).length, file).toBeGreaterThan(2);
  },
  180_000,
);
