const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

/**
 * Pages on which a plain reading of the standard is quadratic or recurses. Each is a function of a
 * size, with a selector and the number of its matches.
 */
export const HARD_PAGES = {
  'nested divs': (n) => [`${'<div>'.repeat(n)}x`, 'div', n],
  'attributes on one tag': (n) => [`<p ${times(n, (i) => `a${i}=1 `)}>`, `[a${n - 1}]`, 1],
  'unclosed <b>': (n) => ['<b>x'.repeat(n), 'b', n],
  'unclosed <b>, all different': (n) => [times(n, (i) => `<b id=${i}>`) + '</i>'.repeat(n), 'b', n],
  'stray end tags under open spans': (n) => ['<span>'.repeat(n) + '</x></p>'.repeat(n), 'span', n],
  'blocks in a button in a paragraph': (n) => [`<p><button>${'<div>'.repeat(n)}`, 'p', 1],
  'list items under nested divs': (n) => [`<li><ul>${'<div>'.repeat(n)}${'<li></li>'.repeat(n)}`, 'li', n + 1],
  'tables under nested divs': (n) => ['<div>'.repeat(n) + '<table></table>'.repeat(n), 'table', n],
  'nested tables': (n) => ['<table><tr><td>'.repeat(n), 'td', n],
  'content moved out of a table': (n) => [`<table>${'x<br>'.repeat(n)}`, 'body > br', n],
  'formatting across nested blocks': (n) => [`<b>${'<span><div>'.repeat(n)}${'</b>'.repeat(n)}`, 'div', n],
  'nested links': (n) => ['<a><div>'.repeat(n), 'div', n],
  'stray end tags in SVG': (n) => [`<svg>${'<g>'.repeat(n)}${'</x>'.repeat(n)}`, 'g', n],
  'nested templates': (n) => ['<template>'.repeat(n), 'template', 1],
  'repeated <body>': (n) => [times(n, (i) => `<span><body a${i}></body>`), `body[a${n - 1}]`, 1],
  'text between stray end tags': (n) => ['x</i>'.repeat(n), 'body::text', 1],
  'made-up names': (n) => [times(n, (i) => `<x-${i}></x-${i}>`), 'body > *', n],
  'a comment full of ">"': (n) => [`<!-- ${'-><'.repeat(n)}`, 'body', 1],
  'an escaped script full of tags': (n) => [`<script><!--${'<script></script>'.repeat(n)}`, 'script', 1],
};
