import fc from 'fast-check';
import markdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { content, markdown, parse, product } from '../../dist/index.js';
import { parse as parseSource } from '../../src/dom/document.ts';
import { cluesOf, surveyOf } from '../../src/extractors/content/survey.ts';
import { pageFeatures } from '../../src/infer/content/features.ts';
import { measureText, TextMeasures } from '../../src/infer/content/measures.ts';
import { fuzz } from '../support/fuzz.js';
import { tagSoup } from '../support/tag-soup.js';

const url = 'https://example.com/docs/page';
const renderer = markdownIt({ html: true });
const TAGS = 'b i s code sup p li ol ul blockquote h2 pre td tr table'
  .split(' ')
  .flatMap((tag) => [`<${tag}>`, `</${tag}>`]);
const TEXTS = [...'*_`~[]()!#-+=|:\\.;1aé“日 ', '&lt;', '&gt;', '&amp;', 'amp', '&nbsp;', '&lt;b&gt;', 'word ', '1. '];
const piece = fc.constantFrom(...TAGS, ...TEXTS, '<br>', '<hr>', '<a href=/x>', '</a>', '<img src=/i alt=*>', '<th>');
const seen = (page) => page.text.replace(/\s/g, '');

fuzz(
  'whatever the text and tags, a renderer of Markdown gives back the same characters and no new markup',
  fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
    const page = parse(pieces.join(''), { url, type: 'html' });
    expect(seen(parse(renderer.render(markdown(page))))).toBe(seen(page));
  }),
);

fuzz(
  'any markup gives the same Markdown, content and product from text and from bytes',
  fc.property(tagSoup, (soup) => {
    const read = (html) => {
      const page = parse(html, { url, type: 'html', encoding: 'utf-8' });
      return [markdown(page), content(page), product(page)];
    };
    const text = `<h1>Fern</h1>${soup.toWellFormed()}<b class=price>£7.50</b>`;
    expect(read(Buffer.from(text))).toEqual(read(text));
  }),
  300,
);

const phrase = fc
  .array(fc.constantFrom(...'é日🌵𠀀€$&;.1 ', 'Привет', 'share ', 'Related', '&amp;'), { maxLength: 60, size: 'max' })
  .map((parts) => parts.join(''));

fuzz(
  'blocks beyond ASCII have the same features from text and from bytes',
  fc.property(fc.array(fc.tuple(phrase, phrase, phrase), { minLength: 1 }), (blocks) => {
    const text = blocks.map(([name, start, end]) => `<p class="${name}">${start}${end}<p class="${name}">${start}`);
    const read = (html) => {
      const survey = surveyOf(parseSource(html, { type: 'html', encoding: 'utf-8' }));
      const { rows } = pageFeatures(survey.outline, cluesOf(survey), { weightOf: (hash) => (hash % 100) / 100 });
      return [rows.join(), survey.outline.blocks.map(({ hash }) => hash)];
    };
    expect(read(Buffer.from(text.join('')))).toEqual(read(text.join('')));
  }),
  300,
);

test('the main content counts an emoji as one character, in text as in bytes', () => {
  const sizes = ['<p>a🌵', Buffer.from('<p>a🌵')].map((html) => {
    const page = parseSource(html);
    const { index } = page.css('p::text')[0];
    return measureText(page.tree, index, page.tree.start(index), new TextMeasures());
  });
  expect(sizes).toEqual([2, 2]);
});
