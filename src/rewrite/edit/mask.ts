import { lastAtOrBelow } from '../../base/binary-search.ts';
import { escapeText } from '../../base/escape.ts';
import { Display } from '../../tree/display.ts';
import { Kind, LITERAL, ROOT } from '../../tree/layout.ts';
import { TextBuilder } from '../../tree/output/text-builder.ts';
import { holdsRawText } from '../../tree/serialize.ts';
import { Tag } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import { walkContent } from '../../tree/walk.ts';
import { visibleDisplay } from '../visible-display.ts';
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
      const list = changes.get(node) ?? [];
      if (list.length === 0) changes.set(node, list);
      const last = list.at(-1);
      // One change for a word, as a large page would otherwise hold millions. A LITERAL text has several places.
      if (last?.stop === from && !(tree.head(node) & LITERAL)) {
        last.stop += found[0].length;
        last.markup += markup;
      } else list.push({ start: from, stop: from + found[0].length, markup });
    }
  }
  for (const [node, list] of changes) draft.changeText(node, list, true);
}

function seenText({ tree, isGone }: Draft): Seen {
  const nodes: number[] = [];
  const starts: number[] = [];
  // Adding to a string would keep two objects alive for each piece.
  const builder = new TextBuilder(tree.source);
  const breaksLine: boolean[] = [];
  walkContent(tree, ROOT, {
    enter(id) {
      if (isGone[id]) return false;
      if (tree.kind(id) === Kind.Text) {
        nodes.push(id);
        starts.push(builder.length);
        builder.add(textValue(tree, id));
      }
      if (tree.kind(id) !== Kind.Element) return false;
      // The title is seen on the tab.
      const tag = tree.htmlTag(id);
      const display = tag === Tag.head || tag === Tag.title ? Display.Block : visibleDisplay(tree, id);
      if (display === Display.None) return false;
      breaksLine.push(display !== Display.Inline);
      if (display !== Display.Inline) builder.addShort('\n');
      return true;
    },
    leave() {
      if (breaksLine.pop()) builder.addShort('\n');
    },
  });
  return { text: builder.finish(), nodes, starts };
}
