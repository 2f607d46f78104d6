import { escapeText } from '../../base/escape.ts';
import { lastAtOrBelow } from '../../base/search.ts';
import { Display } from '../../tree/display.ts';
import { Kind, ROOT } from '../../tree/layout.ts';
import { holdsRawText } from '../../tree/serialize.ts';
import { Tag } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { walkContent } from '../../tree/walk.ts';
import { seenDisplay } from '../seen.ts';
import { UNSPACED } from '../segments.ts';
import type { Draft } from './draft.ts';
import type { Change } from './splices.ts';

/** A soft hyphen or a zero-width character, which can stand in a word unseen. */
const UNSEEN = /[\u00ad\u200b\u2060\ufeff]/;
const WORD_CHARACTER = `(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}]`;
/** A word, or any other character but whitespace. In a script without spaces, each character is one. */
const TOKEN = new RegExp(`(?:${WORD_CHARACTER}${UNSEEN.source}*)+|(?!${UNSEEN.source})\\S\\p{M}*`, 'gu');
const CHARACTER = new RegExp(`(?!${UNSEEN.source})\\S\\p{M}*`, 'gu');

/** Words and phrases, by their tokens. */
interface Trie {
  isEnd: boolean;
  next: Map<string, Trie>;
}

/** The text nodes that a reader sees, as one text. */
interface Seen {
  text: string;
  nodes: number[];
  starts: number[];
}

/** Replaces each character of the listed words, wherever a reader sees them as whole words. */
export function mask(draft: Draft, words: readonly string[], character: string): void {
  const { tree } = draft;
  const { text, nodes, starts } = seenText(draft);
  const changes = new Map<number, Change[]>();
  for (const [start, stop] of matches(text, trieOf(words))) {
    for (const { 0: found, index } of text.slice(start, stop).matchAll(CHARACTER)) {
      const piece = lastAtOrBelow(starts, start + index);
      const node = nodes[piece];
      const from = start + index - starts[piece];
      // Nothing can be escaped in raw text.
      const markup = holdsRawText(tree.htmlTag(tree.parent(node))) ? '*' : escapeText(character);
      if (!changes.has(node)) changes.set(node, []);
      changes.get(node)?.push({ start: from, stop: from + found.length, markup });
    }
  }
  for (const [node, list] of changes) draft.changeText(node, list, true);
}

/** A token in the form that is compared. A space in front says that whitespace precedes it. */
function keyOf(text: string, { 0: token, index }: RegExpExecArray, isFirst: boolean): string {
  const plain = /^\w+$/.test(token)
    ? token
    : token.split(UNSEEN).join('').normalize('NFKC').replace('’', "'").toUpperCase();
  return (!isFirst && /\s/.test(text[index - 1]) ? ' ' : '') + plain.toLowerCase();
}

function trieOf(words: readonly string[]): Trie {
  const root: Trie = { isEnd: false, next: new Map() };
  for (const word of words) {
    let node = root;
    for (const token of word.matchAll(TOKEN)) {
      const key = keyOf(word, token, node === root);
      const child = node.next.get(key) ?? { isEnd: false, next: new Map() };
      node.next.set(key, child);
      node = child;
    }
    node.isEnd = true;
  }
  return root;
}

/** The ranges of the listed words, in order and apart. Phrases that overlap are all covered. */
function* matches(text: string, root: Trie): Generator<[start: number, stop: number]> {
  const ahead = new RegExp(TOKEN);
  let covered = 0;
  for (const first of text.matchAll(TOKEN)) {
    let stop = 0;
    ahead.lastIndex = first.index + first[0].length;
    for (let node = root.next.get(keyOf(text, first, true)); node !== undefined; ) {
      if (node.isEnd) stop = ahead.lastIndex;
      const token = ahead.exec(text);
      node = token === null ? undefined : node.next.get(keyOf(text, token, false));
    }
    if (stop <= covered) continue;
    yield [Math.max(first.index, covered), stop];
    covered = stop;
  }
}

function seenText({ tree, isGone }: Draft): Seen {
  const seen: Seen = { text: '', nodes: [], starts: [] };
  const gaps: string[] = [];
  walkContent(tree, ROOT, {
    enter(id) {
      if (isGone[id]) return false;
      if (tree.kind(id) === Kind.Text) {
        seen.nodes.push(id);
        seen.starts.push(seen.text.length);
        seen.text += textValue(tree, id);
      }
      if (tree.kind(id) !== Kind.Element) return false;
      // The title is seen on the tab.
      const tag = tree.htmlTag(id);
      const display = tag === Tag.head || tag === Tag.title ? Display.Block : seenDisplay(tree, id);
      if (display === Display.None) return false;
      gaps.push(display === Display.Inline ? '' : '\n');
      seen.text += gaps.at(-1);
      return true;
    },
    leave() {
      seen.text += gaps.pop();
    },
  });
  return seen;
}
