// V8 leaves out of optimised code each branch that has not run yet, and compiles the function again when a page takes
// one. Real pages would make it do that dozens of times. One page with all the usual oddities spares it that.
import { utf8Bytes } from '#platform';

/** A run that has come so far is likely to go on, and shorter ones would not gain. */
const DUE_AFTER = 250_000;
/** V8 takes note of a function's branches only after a few calls. */
const ROUNDS = 4;

const ODD_PAGE = `<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "a.dtd"><?a b?>
<html a><head><title>a</title><base><noscript><link></noscript><style>a</style><!--a--><![a]></ a>
<script><!--<script></script>--></script><script>a<b</c></script></head> <meta><head>
<span> <input type=hidden>&#32;&a < b</><html b><body b><p a='b' c = "d" e = f g\t/ ><h1><h2>a</h1></p></br><head></head><hr><img/>
<template><td></template>
<a>a<a>b<div>c</a></div><p><b><i>a</p>b</b></i><nobr><nobr></nobr><u a><u a><u a><u a></u></u></u></u>
<blockquote><figcaption><made-up-name><span></made-up-name></span></div></blockquote>
<ul><li><p><span><li><div><li></li></li></ul><dl><dt><dd></dl><pre>\na</pre><textarea>\na</textarea><iframe></iframe>
<form><form><div></form></div><button><button></button><input type=hidden><object><b></object><rt><xmp></xmp>
<select><optgroup><option>a<option>b</option></select>
<table> <caption></caption><col><!--a--><form><input type=hidden>a<b>a</b><div></div><script></script>
<thead><tr><th>a<tbody><tr> <td><b><!--a--><table><tr><th></th></table></div></th><td><p></td></tr></span><tr><td></table>
<svg><title>a</title> <g a="b"><path/></g><![CDATA[a]]><!--a--><foreignObject><p></p></foreignObject></a><g></svg>
<svg><p></p><math><mi>a<b></b></mi></math></body><!--a--> <p></html><!--a--> <script></script>`;

/** About so much markup makes V8 optimise the first of the parser's functions. */
const FIRST_OPTIMISED = 50_000;

let parsedLength = 0;

/** For a run that knows that it will go on, and so can rehearse before anything is optimised. */
export function rehearseSoon(): void {
  parsedLength = Math.max(parsedLength, DUE_AFTER - FIRST_OPTIMISED);
}

/** To be called before each page is parsed. */
export function rehearseIfDue(
  pageLength: number,
  parse: (page: Uint8Array, options: { encoding: string }) => void,
): void {
  if (parsedLength >= DUE_AFTER) return;
  parsedLength += pageLength;
  if (parsedLength < DUE_AFTER) return;
  for (let round = 0; round < ROUNDS; round++) parse(utf8Bytes(ODD_PAGE), { encoding: 'UTF-8' });
}
