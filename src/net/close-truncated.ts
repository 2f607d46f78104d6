// XML and JSON that `until` has cut are broken. These close what is open, as HTML's parser does by itself.

const XML_MARKUP =
  /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)|<\?.*?(?:\?>|$)|<![^<>]*$|<(\/?)([^\s/<>!?"'\d=][^\s/<>]*|(?=$))(?:"[^"]*(?:"|$)|'[^']*(?:'|$)|[^<>"']+)*(>?)/gs;
const JSON_TOKEN = /"[\s\S]*?(?:(?<!\\)(?:\\\\)*"|$)|[{}[\],:]|true|false|null/g;
const WHOLE_STRING = /^"[\s\S]*(?<!\\)(?:\\\\)*"$/;

/** A tag that is cut is left out. */
export function closedXml(text: string): string {
  const open: string[] = [];
  let whole = text;
  for (const { 0: markup, 1: slash, 2: name, 3: end, index } of text.matchAll(XML_MARKUP)) {
    if (markup.startsWith('<![CDATA[')) whole += markup.endsWith(']]>') ? '' : ']]>';
    else if (!(name === undefined ? /(?:--|\?)>$/.test(markup) : end)) {
      if (index + markup.length === text.length) whole = text.slice(0, index);
    } else if (slash) open.length = open.includes(name) ? open.lastIndexOf(name) : open.length;
    else if (name && !markup.endsWith('/>')) open.push(name);
  }
  return open.reduceRight((result, name) => `${result}</${name}>`, whole);
}

/** A member or value that is cut is left out, and so is a number at the very end, which may have more digits. */
export function closedJson(text: string): string {
  const open: string[] = [];
  let stop = 0;
  let previous = '';
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    const isName = open.at(-1) === '}' && previous !== ':' && token.startsWith('"');
    const isCut = token.startsWith('"') && !WHOLE_STRING.test(token);
    if (token === '{' || token === '[') open.push(token === '{' ? '}' : ']');
    else if (token === '}' || token === ']') open.pop();
    if (token === ',') stop = index;
    else if (token !== ':' && !isName && !isCut) stop = index + token.length;
    previous = token;
  }
  return open.length === 0 ? text : text.slice(0, stop) + open.reverse().join('');
}
