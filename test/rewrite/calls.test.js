// What holds for every call: its options are checked, it may be nested in another, and it lets go of the page.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import {
  clean,
  compile,
  EventParser,
  links,
  mapStyleSheetUrls,
  mapUrls,
  metadata,
  parse,
  rewrite,
  streamEvents,
  tables,
  text,
  truncate,
  UsageError,
  xml,
} from '../../dist/index.js';

const same = (href) => href;

test.each([
  ['clean', clean, ['a']],
  ['xml', xml, ['a']],
  ['truncate', truncate, ['a']],
  ['rewrite', rewrite, ['a', () => {}]],
  ['mapUrls', mapUrls, ['a', same]],
  ['mapStyleSheetUrls', mapStyleSheetUrls, ['a', same]],
  ['links', links, [parse('a')]],
  ['tables', tables, [parse('a')]],
  ['metadata', metadata, [parse('a')]],
])('%s refuses null or an address as options', (_name, call, before) => {
  for (const options of [null, 'https://example.com/', new URL('https://example.com/')]) {
    expect(() => call(...before, options)).toThrow(UsageError);
  }
});

test('events refuse null as options', async () => {
  expect(() => new EventParser(() => {}, null)).toThrow(/options must be an object/);
  await expect(streamEvents('a', null).next()).rejects.toThrow(UsageError);
});

test('calls and errors within a callback change nothing', () => {
  const html = '<p>One <a href="/é?a&amp;b">two 花园</a> <b>three</b><p><a href=x>four</a>';
  const recipe = compile({ fields: { word: 'i' } });
  const others = () => {
    const other = '<div><i>quite</i> another page</div>';
    expect([truncate(other, { chars: 5 }), clean(other), recipe.extract(other), text(parse(other))]).toEqual([
      '<div><i>quite…</i></div>',
      other,
      [{ word: 'quite' }],
      'quite another page',
    ]);
    expect(xml(other)).toContain(other);
    expect(() => truncate(other, { chars: 5, maxNodes: -1 })).toThrow(UsageError);
  };
  const results = (meanwhile) => {
    const after = (read) => (value) => {
      meanwhile();
      return read(value);
    };
    const events = [];
    const parser = new EventParser(after((event) => events.push(event)));
    parser.write(html);
    parser.end();
    const edit = (page) => page.mapUrls(after(encodeURI)).setAttribute('p', 'title', after(text));
    return [events, rewrite(html, edit)];
  };
  expect(results(others)).toEqual(results(() => {}));
});

test.each(['\u00a0<td>a<td>b', '<p>我们喜欢北京，café 也喜欢上海。</p>'.repeat(40)])(
  'bytes read as a string does: %#',
  (html) => {
    expect(clean(Buffer.from(html))).toBe(clean(html));
    for (const bytes of [Buffer.from(html), Buffer.from(`\ufeff${html}`, 'utf16le')]) {
      for (const chars of [1, 20, 400]) expect(truncate(bytes, { chars })).toBe(truncate(html, { chars }));
    }
  },
);

test('a short result does not keep its page alive', () => {
  const script = `
    import { clean, rewrite, truncate } from ${JSON.stringify(new URL('../../dist/index.js', import.meta.url))};
    const kept = [];
    for (let i = 0; i < 30; i++) {
      const page = Buffer.from('<h1>A heading of some length</h1><div>' + 'x '.repeat(1e6)).toString();
      kept.push(rewrite(page, (all) => all.remove('div')), clean(page, { remove: 'div' }), truncate(page, { chars: 20 }));
    }
    gc(); gc();
    const { heapUsed, external } = process.memoryUsage();
    console.log((heapUsed + external) / 1e6, kept.length);`;
  const output = execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '-e', script]);
  expect(Number.parseFloat(output)).toBeLessThan(45);
}, 60_000);
