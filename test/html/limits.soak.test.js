import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { LimitError, parse } from '../../dist/index.js';
import { HARD_PAGES } from '../support/hard-pages.js';

// At this size, recursion overflows the stack and quadratic work runs for minutes. bench/ has the times.
test.each(Object.keys(HARD_PAGES))('100,000 times: %s', (name) => {
  const [html, selector, matches] = HARD_PAGES[name](100_000);
  const doc = parse(html);
  expect(doc.css(selector).length).toBe(matches);
  expect(doc.outerHTML.length).toBeGreaterThan(doc.text.length);
  // A comment may stand before the DOCTYPE, so one that never ends is the first error.
  expect(doc.errors[0].code).toBe(html.startsWith('<!--') ? 'eof-in-comment' : 'missing-doctype');
});

test('a page may be as large as the limit, and no larger', () => {
  const bytes = Buffer.alloc(64 * 2 ** 20 + 1, 'x');
  expect(parse(bytes.subarray(1)).css('body')).toHaveLength(1);
  expect(() => parse(bytes)).toThrow(/64 MiB.*`maxPageBytes`/);
  expect(() => parse('12345', { maxPageBytes: 4 })).toThrow(LimitError);
});

test('a small page that makes millions of nodes is refused', () => {
  const formatting = Array.from({ length: 3000 }, (_, index) => `<b id=${index}>`).join('');
  expect(() => parse(`<p>${formatting}${'<p>x'.repeat(3000)}`)).toThrow(/2000000 nodes.*`maxNodes`/);
  // The document, <html>, <head>, <body> and the text.
  expect(parse('x', { maxNodes: 4 }).text).toBe('x');
  expect(() => parse('x', { maxNodes: 3 })).toThrow(LimitError);
});

test.each([
  ['elements', (count) => '<div>'.repeat(count - 2)],
  ['comments after the body', (count) => `</body>${'<!>'.repeat(count)}`],
])('two million %s may be open at once, and no more', (_, page) => {
  expect(parse(page(2e6)).evaluate('count(//node())')).toBeGreaterThan(2e6);
  expect(() => parse(page(2e6 + 1))).toThrow(/more than 2000000 nodes open.*`maxNodes`/);
});

test.each(['html', 'Buffer.from(html)'])('strings that are kept do not keep their pages, parsed from %s', (input) => {
  const script = `
    import { compile, links, parse } from './dist/index.js';
    const recipe = compile({ fields: { text: 'p', href: 'a::attr(href)', html: { css: 'p', take: 'html' } } });
    const kept = [];
    for (let i = 0; i < 100; i++) {
      const html = '<title>A title that is long enough ' + i + '</title><!--a comment, long enough--><x-long-custom-name data-a-long-name=1>'
        + '<p> Some words &amp; more, <a href="/long/enough/to/be/sliced">and a link that is long enough, é</a></p><script>' + 'x'.repeat(1e6);
      const doc = parse(${input});
      for (const node of doc.xpath('//p | //p//node() | //comment() | //@* | //x-long-custom-name')) {
        if (node.name !== 'x-long-custom-name') kept.push(node.text, node.textContent, node.outerHTML);
        kept.push(node.name, node.attrs);
      }
      kept.push(doc.title, doc.evaluate('substring(//p, 3)'), recipe.extract(doc), links(doc));
    }
    gc(); await new Promise((resolve) => setTimeout(resolve, 50)); gc();
    const { heapUsed, external } = process.memoryUsage();
    console.log((heapUsed + external) / 1e6, kept.length);`;
  const output = execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '-e', script]);
  expect(Number.parseFloat(output)).toBeLessThan(30);
});

test('parse errors are listed up to a limit', () => {
  const page = (errors) => `<!DOCTYPE html>${'\x01'.repeat(errors)}`;
  expect(parse(page(2_000_000)).errors).toHaveLength(2_000_000);
  expect(() => parse(page(2_000_001)).errors).toThrow(/2000000 parse errors.*`maxNodes`/);
});
