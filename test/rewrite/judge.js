// parse5 as the judge of what markup means, and the inputs that are put before it.
import fs from 'node:fs';
import fc from 'fast-check';
import { parse, serializeOuter } from 'parse5';
import { sharedFiles } from '../support/shared.js';
import { soupPieces } from '../support/tag-soup.js';

const UNSEEN = new Set(
  'audio video datalist head iframe noembed noframes rp script selectedcontent style template title'.split(' '),
);
const UNSEEN_FOREIGN = new Set('desc metadata script style title'.split(' '));
const HTML = 'http://www.w3.org/1999/xhtml';

export const savedPages = () => sharedFiles('pages', '.html').map((file) => [file, fs.readFileSync(file)]);
export const judge = (html, scriptingEnabled = false) => parse(html, { scriptingEnabled });
export const attribute = (node, name) => node.attrs?.find((one) => one.name === name)?.value;

export function* descendants(root, enters = () => true) {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!enters(node)) continue;
    yield node;
    stack.push(...(node.childNodes ?? []).toReversed());
  }
}

function isSeen(node) {
  if (!node.tagName || node.tagName === 'body' || node.tagName === 'html') return true;
  const isHidden =
    attribute(node, 'hidden') !== undefined || /(^|;)\s*display\s*:\s*none/i.test(attribute(node, 'style') ?? '');
  return !isHidden && !(node.namespaceURI === HTML ? UNSEEN : UNSEEN_FOREIGN).has(node.tagName);
}

/** The characters that a reader sees, without whitespace. */
export function letters(document) {
  return [...descendants(document, isSeen)]
    .map((node) => node.value ?? '')
    .join('')
    .replace(/\s/g, '');
}

/** Places in a page, as the markup before and after the element that the output goes into. */
export const HOSTS = [
  ['<main><div>', '</div></main>'],
  ['<table><tbody><tr><td><div>', '</div></td><td>next</td></tr></tbody></table>'],
  ['<ul><li><div>', '</div></li><li>next</li></ul>'],
  ['<dl><dd><div>', '</div></dd><dt>next</dt></dl>'],
  ['<form><b class="host"><font><section>', '</section></font></b><input></form>'],
  ['<svg><foreignObject><div>', '</div></foreignObject><g></g></svg>'],
  ['<div><noscript><div>', '</div></noscript></div>'],
];

export function hostPage([before, after], html) {
  return `<!DOCTYPE html><body>${before.replace(/>$/, ' id="slot">')}${html}${after}<p id="after">after</p>`;
}

/** The host page as it is parsed, without what is in its slot. */
export function skeleton(host, html) {
  const document = judge(hostPage(host, html));
  for (const node of descendants(document)) if (attribute(node, 'id') === 'slot') node.childNodes = [];
  return serializeOuter(document.childNodes[1]);
}

const ACTIVE = [
  '<script>ran()</script>',
  '<img src=x onerror=ran()>',
  '<svg onload=ran()>',
  '<svg><script>ran()</script>',
  '<details open ontoggle=ran()>',
  '<input autofocus onfocus=ran()>',
  '<video><source onerror=ran()>',
  '<iframe srcdoc="<script>parent.ran()</script>"></iframe>',
  '<iframe src="javascript:parent.ran()"></iframe>',
  '<object data="javascript:ran()">',
  '<embed src="data:text/html,x">',
  '<a href="javascript:ran()">',
  '<a href=" &#1;JaVa&Tab;scr&#10;ipt&colon;ran()">',
  '<a href="data:text/html,x">',
  '<area href="vbscript:x">',
  '<svg><a xlink:href="javascript:ran()"><text>x</text>',
  '<svg><a><animate attributeName=href values="javascript:ran()"/><set attributeName=href to="javascript:ran()"/>',
  '<svg><use href="data:image/svg+xml,x"/>',
  '<math href="javascript:ran()">',
  '<form action="javascript:ran()"><button formaction="javascript:ran()">',
  '<base href="/elsewhere/">',
  '<meta http-equiv=refresh content="0;url=javascript:ran()">',
  '<link rel=stylesheet href="data:text/css,p{display:none}">',
  '<style>p{display:none}</style>',
  '<div style="position:fixed;inset:0">',
  '<div style="posi\\74ion:fixed;margin:-99px;float:left;background:url(x)">',
  '<p title="</noscript><img src=x onerror=ran()>">',
  '<!--</noscript><img src=x onerror=ran()>-->',
  '<math><mtext><table><mglyph><style><img src=x onerror=ran()>',
  '<svg></p><style><a id="</style><img src=x onerror=ran()>">',
  '<math><annotation-xml encoding="text/html"><xmp><img src=x onerror=ran()>',
  '&lt;img src=x onerror=ran()&gt;',
  '<img name=cookie id=ran><a id=after name=slot>',
  '<body onload=ran() class=leak>',
  '<noscript>',
  '<b><b><b><b>',
];

/** Broken markup with active content strewn in. */
export const activeSoup = fc
  .tuple(soupPieces, fc.array(fc.tuple(fc.nat(30), fc.constantFrom(...ACTIVE)), { maxLength: 4 }))
  .map(([pieces, extras]) => extras.reduce((all, [at, extra]) => all.toSpliced(at, 0, extra), pieces).join(''));

export const ACTIVE_ELEMENT =
  /^(?:script|style|iframe|frame|object|embed|form|input|button|select|textarea|base|meta|link|animate|set|plaintext|xmp|noscript)$/;

export function isActiveAttribute({ name, value }) {
  if (/^(?:on|data-(?!src$|srcset$)|srcdoc$|formaction$)/.test(name)) return true;
  if (name === 'id' || name === 'name') return !/^user-content-|^$/.test(value);
  if (name === 'style') return /position|float|url|\\|-\d/.test(value);
  return (
    /href$|^src$/.test(name) && /^(?:javascript|vbscript|data):/.test(URL.parse(value, 'https://a.example/')?.href)
  );
}
