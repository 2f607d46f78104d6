import fs from 'node:fs';
import { Readable } from 'node:stream';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventParser, LimitError, parse, streamEvents, UsageError } from '../../dist/index.js';
import { sharedFiles, sharedTest } from '../support/shared.js';
import { runs, tagSoup } from '../support/tag-soup.js';

function eventsOf(chunks, options) {
  const events = [];
  const parser = new EventParser((event) => events.push(event), options);
  for (const chunk of chunks) parser.write(chunk);
  parser.end();
  return events;
}

/** Cuts a string or bytes into pieces whose sizes repeat `sizes`. */
function cut(whole, sizes) {
  const chunks = [];
  for (let at = 0; at < whole.length; at += chunks.at(-1).length) {
    chunks.push(whole.slice(at, at + sizes[chunks.length % sizes.length]));
  }
  return chunks;
}

test('events are the tokens as written, decoded', () => {
  const html = '<!doctype html><P Class=a class=b>x &amp;\r\ny</b><!--c--><?t d?><br/><script><b>&amp;</script>';
  expect(eventsOf([html])).toEqual([
    { type: 'doctype', name: 'html', publicId: null, systemId: null },
    { type: 'start', name: 'p', attrs: { class: 'a' }, selfClosing: false },
    { type: 'text', text: 'x &\ny' },
    { type: 'end', name: 'b' },
    { type: 'comment', text: 'c' },
    { type: 'instruction', name: 't', text: 'd' },
    { type: 'start', name: 'br', attrs: {}, selfClosing: true },
    { type: 'start', name: 'script', attrs: {}, selfClosing: false },
    { type: 'text', text: '<b>&amp;' },
    { type: 'end', name: 'script' },
  ]);
});

test.each([
  ['<svg><title><a></title><![CDATA[<b>]]></svg><title><a></title>', 'svg title a /title <b> /svg title <a> /title'],
  ['<svg><foreignobject><style><a></style></foreignobject>', 'svg foreignObject style <a> /style /foreignObject'],
  ['<div><svg><g></div><script><a></script>', 'div svg g /div script <a> /script'],
  ['<svg/><style><a>', 'svg style <a>'],
])('SVG is read as SVG: %s', (html, expected) => {
  const short = ({ type, name, text }) => (type === 'end' ? `/${name}` : (name ?? text));
  expect(eventsOf([html]).map(short).join(' ')).toBe(expected);
});

test('where chunks are cut makes no difference', () => {
  const forms = [
    (html) => html,
    (html) => Buffer.from(html),
    (html) => Buffer.from(`\ufeff${html}`, 'utf16le'),
    (html) => Buffer.from(`${html}<meta charset=gbk>`),
  ];
  const sizes = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
  const same = fc.property(tagSoup, fc.constantFrom(...forms), sizes, (html, form, sizes) => {
    expect(eventsOf(cut(form(html), sizes))).toEqual(eventsOf([form(html)]));
  });
  fc.assert(same, runs(2000));
});

sharedTest('real pages in chunks give the same events, and the scripts that the tree has', () => {
  const files = sharedFiles('pages', '.html').filter((_, index) => index % 20 === 0);
  const sizes = fc.sample(fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 5 }), {
    seed: 1,
    numRuns: files.length,
  });
  for (const [index, file] of files.entries()) {
    const bytes = fs.readFileSync(file);
    const events = eventsOf(cut(bytes, sizes[index]));
    expect(JSON.stringify(events) === JSON.stringify(eventsOf([bytes])), file).toBe(true);
    const scripts = events.filter(
      ({ type }, at) => type === 'text' && events[at - 1]?.type === 'start' && events[at - 1].name === 'script',
    );
    const inTree = parse(bytes).css('script::text');
    expect(
      scripts.map(({ text }) => text.slice(0, 999)),
      file,
    ).toEqual(inTree.map((node) => node.textContent.slice(0, 999)));
  }
});

test.each(['<p>', '<script><!--', '<svg><![CDATA[', '<textarea>'])(
  'endless text after %s is passed on, not held',
  (opening) => {
    let length = 0;
    const parser = new EventParser(
      (event) => {
        length += event.text?.length ?? 0;
        expect(event.text?.isWellFormed() ?? true).toBe(true);
      },
      { maxPageBytes: 100 },
    );
    parser.write(opening);
    for (let i = 0; i < 100; i++) parser.write('a🌵 '.repeat(2500));
    expect(length).toBeGreaterThan(900_000);
  },
);

test('an endless comment meets the size limit', () => {
  expect(() => eventsOf(['<!--', ...Array(100).fill('x'.repeat(1000))], { maxPageBytes: 10_000 })).toThrow(LimitError);
});

test.each([
  ['<!--', '-->'],
  ['<a href="', '">'],
  ['</a ', '>'],
  ['<?a ', '?>'],
  ['<!DOCTYPE ', '>'],
])('the size limit on %s is exact, wherever the chunks are cut', (opening, closing) => {
  const read = (length, size) => () =>
    eventsOf(cut(`a${opening.padEnd(length - closing.length, 'x')}${closing}b`, [size]), { maxPageBytes: 5000 });
  for (const size of [7, 3000, 10_000]) {
    expect(read(5000, size)()).toHaveLength(3);
    expect(read(5001, size)).toThrow(LimitError);
  }
});

test('a parser needs a function to call', () => {
  expect(() => new EventParser()).toThrow(UsageError);
  expect(() => new EventParser({ encoding: 'gbk' })).toThrow('needs a function');
});

test('any name is an attribute of its own, and of repeats the first counts', () => {
  const [{ attrs }] = eventsOf(['<p __proto__=a constructor=b É=c __proto__=d CONSTRUCTOR=e>']);
  expect(JSON.stringify(attrs)).toBe('{"__proto__":"a","constructor":"b","É":"c"}');
});

test('strings and bytes do not mix', () => {
  expect(() => eventsOf(['<p>', Buffer.from('x')])).toThrow(UsageError);
});

test('leaving the loop closes an endless stream', async () => {
  const stream = Readable.from(
    (function* () {
      for (;;) yield Buffer.from('<a href=/x>'.repeat(1000));
    })(),
  );
  for await (const event of streamEvents(stream)) {
    expect(event.attrs).toEqual({ href: '/x' });
    break;
  }
  expect(stream.destroyed).toBe(true);
});

test.each([
  '<a><svg><path></a><script>a<b</script>',
  '<my-icon><svg></my-icon><style><b></style>',
  '<svg></div><title><b>x</b></title></svg>',
  '<div></div><svg></div><![CDATA[x]]></svg>',
  '<svg><foreignObject><div><![CDATA[x]]></div></foreignObject><![CDATA[y]]></svg>',
  '<svg><a><foreignObject><a><br></a><style><b></style></foreignObject><clipPath/></a></svg>',
  '<svg><foreignObject><p><svg><g></p><textarea><b></textarea></foreignObject><title><b>x</b></title>',
])('the events of %s have the elements and the text of its tree', (html) => {
  const events = [];
  const parser = new EventParser((event) => events.push(event));
  parser.write(html);
  parser.end();
  const ofType = (type) => events.filter((event) => event.type === type);
  const doc = parse(html);
  expect(ofType('start').map(({ name }) => name)).toEqual(doc.css('body *').map(({ name }) => name));
  expect(
    ofType('text')
      .map(({ text }) => text)
      .join(''),
  ).toBe(doc.textContent);
});

test.each(['write', 'end'])('a handler that calls %s is refused, and no event comes twice', (method) => {
  const names = [];
  const parser = new EventParser(({ name }) => {
    names.push(name);
    if (name === 'b') expect(() => parser[method]('<q>')).toThrow(/handler cannot call/);
  });
  parser.write('<a><b><i>');
  parser.end();
  expect(names).toEqual(['a', 'b', 'i']);
});

test('after a handler has thrown, no event comes again', () => {
  const names = [];
  const parser = new EventParser(({ name }) => {
    if (names.push(name) === 2) throw new RangeError('enough');
  });
  expect(() => parser.write('<a><b><i>')).toThrow(RangeError);
  expect(() => parser.write('<u>')).toThrow(/stopped by an error/);
  parser.end();
  expect(names).toEqual(['a', 'b']);
});

test('a chunk may be reused while the encoding is undecided', () => {
  const events = [];
  const parser = new EventParser((event) => events.push(event));
  const chunk = Buffer.alloc(3);
  for (const text of ['one', 'two', 'six']) parser.write(chunk.fill(text));
  parser.end();
  expect(events).toEqual([{ type: 'text', text: 'onetwosix' }]);
});

test.each(['utf-8', 'utf-16le', 'gbk', 'big5', 'euc-jp', 'iso-2022-jp', 'shift_jis', 'euc-kr'])(
  'a page in %s reads as with a new decoder, whatever page came before',
  (encoding) => {
    const pieces = [
      [0x61],
      [0x1b, 0x24, 0x42],
      [0x1b],
      [0x81],
      [0x81, 0x30],
      [0x8f],
      [0xa4, 0xa2],
      [0xe4, 0xb8],
      [0xd8],
    ];
    const long = [...Buffer.from('é中😀\ufeff '.repeat(400))];
    const page = fc
      .array(fc.constantFrom(...pieces, long), { maxLength: 5 })
      .map((parts) => Buffer.from([0x61, ...parts.flat()]));
    const property = fc.property(fc.array(page, { maxLength: 3 }), fc.integer({ min: 1, max: 9000 }), (pages, cut) => {
      for (const bytes of pages) {
        const expected = new TextDecoder(encoding).decode(bytes);
        const events = eventsOf([bytes.subarray(0, cut), bytes.subarray(cut)], { encoding });
        expect(events.map(({ text }) => text).join('')).toBe(expected);
        expect(parse(bytes, { encoding }).sourceText).toBe(expected);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  },
);
