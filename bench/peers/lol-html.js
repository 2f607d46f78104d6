// lol-html, compiled to WebAssembly. It reads and writes UTF-8 only.
import { HTMLRewriter } from 'html-rewriter-wasm';
import { absolute, MASKED } from './common.js';

export const takesBytes = true;

const MASKED_WORD = new RegExp(`\\b(?:${MASKED.join('|')})\\b`, 'gi');
const BARE_URL = /\bhttps?:\/\/[^\s<>"]*[^\s<>".,)]/g;

async function rewrite(page, handlers) {
  const chunks = [];
  const rewriter = new HTMLRewriter((chunk) => chunks.push(chunk));
  for (const [selector, handler] of Object.entries(handlers)) rewriter.on(selector, handler);
  try {
    await rewriter.write(page);
    await rewriter.end();
    return Buffer.concat(chunks);
  } finally {
    rewriter.free();
  }
}

function replaceInText(page, pattern, replacement) {
  const text = (chunk) => {
    const written = chunk.text;
    const replaced = written.replace(pattern, replacement);
    if (replaced !== written) chunk.replace(replaced, { html: true });
  };
  return rewrite(page, { '*': { text } });
}

/** Maps only `href` and `src`. tagsift also does srcset, CSS and the rest. */
export function mapUrls(page, map = (href) => (/^[a-z][a-z\d+.-]*:/i.test(href) ? href : (absolute(href) ?? href))) {
  const mapping = (name) => ({
    element(element) {
      const href = element.getAttribute(name);
      const url = map(href);
      if (url !== href) element.setAttribute(name, url);
    },
  });
  return rewrite(page, { '[href]': mapping('href'), '[src]': mapping('src') });
}

export function edit(page) {
  return rewrite(page, {
    a: { element: (element) => void element.setAttribute('rel', 'nofollow') },
    img: { element: (element) => void element.remove() },
  });
}

export function mask(page) {
  return replaceInText(page, MASKED_WORD, (word) => '*'.repeat(word.length));
}

export function linkify(page) {
  return replaceInText(page, BARE_URL, '<a href="$&">$&</a>');
}
