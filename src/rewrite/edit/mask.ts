import { escapeText } from '../../base/escape.ts';
import { lastAtOrBelow } from '../../base/search.ts';
import { Display } from '../../tree/display.ts';
import { Kind, ROOT } from '../../tree/layout.ts';
import { holdsRawText } from '../../tree/serialize.ts';
import { Tag } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { walkContent } from '../../tree/walk.ts';
import { seenDisplay } from '../seen.ts';
import type { Draft } from './draft.ts';
import type { Change } from './splices.ts';
import { CHARACTER, WordList } from './word-list.ts';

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
  const escaped = escapeText(character);
  const changes = new Map<number, Change[]>();
  for (const [start, stop] of new WordList(words).rangesIn(text)) {
    const words = text.slice(start, stop);
    for (let found = CHARACTER.exec(words); found !== null; found = CHARACTER.exec(words)) {
      const { index } = found;
      const piece = lastAtOrBelow(starts, start + index);
      const node = nodes[piece];
      const from = start + index - starts[piece];
      // Nothing can be escaped in raw text.
      const markup = holdsRawText(tree.htmlTag(tree.parent(node))) ? '*' : escaped;
      if (!changes.has(node)) changes.set(node, []);
      changes.get(node)?.push({ start: from, stop: from + found[0].length, markup });
    }
  }
  for (const [node, list] of changes) draft.changeText(node, list, true);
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
