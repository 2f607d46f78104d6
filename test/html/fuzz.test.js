import fc from 'fast-check';
import { expect } from 'vitest';
import { EventParser, links, metadata, parse, parseFragment, resources, tables } from '../../dist/index.js';
import { damaged, fuzz } from '../support/fuzz.js';
import { tagSoup } from '../support/tag-soup.js';

const markup = damaged(
  tagSoup,
  fc.oneof(fc.constantFrom('', ...'<>/="\'&#!-?'), fc.string({ unit: 'binary', maxLength: 3 })),
);
const bytes = fc.oneof(
  { weight: 4, arbitrary: markup.map((html) => Buffer.from(html)) },
  { weight: 1, arbitrary: fc.uint8Array({ maxLength: 60 }) },
);
const context = fc.constantFrom(
  undefined,
  undefined,
  ...'template tr table select svg math html frameset title colgroup'.split(' '),
);

function faultsOf(doc) {
  const { tree, sourceText } = doc;
  const faults = [];
  for (let id = 0; id < tree.size; id++) {
    const { source, type, parent } = doc.nodeAt(id);
    if (parent && !(parent.index < id && tree.end(id) <= tree.end(parent.index)))
      faults.push(`${id} is outside its parent`);
    if (!source) continue;
    if (source.start > source.end || source.end > sourceText.length) faults.push(`${id} has a bad range`);
    if (type === 'element' && !/^<.+>/s.test(sourceText.slice(source.start, source.end)))
      faults.push(`${id} has no tag`);
  }
  for (const { offset, code } of doc.errors)
    if (!(offset >= 0 && offset <= sourceText.length)) faults.push(`${code} is nowhere`);
  return faults;
}

fuzz(
  'any bytes give a sound tree, the same as their text gives',
  fc.property(bytes, context, (input, context) => {
    const parser = context ? parseFragment : parse;
    const doc = parser(input, { encoding: 'utf-8', context });
    expect(faultsOf(doc)).toEqual([]);
    const fromText = parser(`\ufeff${doc.sourceText}`, { context });
    expect([fromText.outerHTML, fromText.text]).toEqual([doc.outerHTML, doc.text]);
    for (const extract of [links, resources, tables, metadata]) expect(extract(fromText)).toEqual(extract(doc));
  }),
);

fuzz(
  'any bytes in any encoding give the same events, wherever they are cut',
  fc.property(
    bytes,
    fc.nat(),
    fc.constantFrom(undefined, 'gbk', 'utf-16be', 'iso-2022-jp'),
    (input, place, encoding) => {
      const eventsOf = (...chunks) => {
        const events = [];
        const parser = new EventParser((event) => events.push(event), { encoding });
        for (const chunk of chunks) parser.write(chunk);
        parser.end();
        return [events, parser.encoding];
      };
      const cut = place % (input.length + 1);
      const [events] = eventsOf(input);
      expect(eventsOf(input.subarray(0, cut), input.subarray(cut))).toEqual([
        events,
        parse(input, { encoding }).encoding,
      ]);
    },
  ),
);
