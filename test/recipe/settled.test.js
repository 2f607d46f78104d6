import { expect, test } from 'vitest';
import { compile, parse } from '../../dist/index.js';

const HEAD = `<head><title>Tools 5</title><meta name=description content=All><meta name=empty>
<link rel=canonical href=/tools><link rel=home href="https://a.example/"></head><body><p>half`;
const REST = ` more</p><html class=late lang=de name=description><base href="https://b.example/"><title>Late</title>
<meta name=author content=Late><link rel=last href=x><svg><head><meta name=author content=Svg>`;
const options = { url: 'https://a.example/x', onWarning() {} };

test.each([
  ['title', true],
  ['meta[name=description]', true],
  ['//meta[@name="description"]/@content', true],
  ['head > meta[name=author]', true],
  [{ css: 'head link::attr(href)', all: true }, true],
  [{ page: 'title' }, true],
  [{ page: 'url' }, true],
  [{ css: ['title', 'h1'] }, true],
  [{ css: 'title', regex: '\\d', as: 'integer', locale: 'en' }, true],
  [{ css: 'link[rel=home]::attr(href)', as: 'url' }, true],
  ['meta[name=author]', false],
  ['p', false],
  ['html', false],
  ['html::attr(class)', false],
  ['//@name', false],
  ['[name=description]', false],
  ['html.late title, link', false],
  ['html:has(svg) title, link', false],
  ['(//link)[last()]/@href', false],
  ['head ~ * meta', false],
  ['count(//meta)', false],
  [{ css: 'title', all: true }, false],
  [{ css: ['meta[name=empty]', 'p'] }, false],
  [{ css: 'title', regex: 'Late' }, false],
  [{ css: 'title', as: 'number' }, false],
  [{ css: 'link::attr(href)', as: 'url' }, false],
  [{ regex: '<title>(.*)' }, false],
])('%j is settled: %s', (value, expected) => {
  const recipe = compile({ fields: { value } });
  expect(recipe.settledInHead(parse(HEAD, options))).toBe(expected);
  if (expected) expect(recipe.extract(HEAD, options)).toEqual(recipe.extract(HEAD + REST, options));
});
