import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Syntax } from '../../protocol.ts';

/** Colours each match in view by the name of the group that took part in it. */
export function colouring(regexp: RegExp): Extension {
  const matcher = new MatchDecorator({
    regexp,
    decoration: ({ groups = {} }) =>
      Decoration.mark({ class: `token-${Object.keys(groups).find((name) => groups[name])}` }),
  });
  return ViewPlugin.define(
    (view) => ({
      decorations: matcher.createDeco(view),
      update(update: ViewUpdate) {
        this.decorations = update.docChanged
          ? matcher.createDeco(update.view)
          : matcher.updateDeco(update, this.decorations);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}

const YAML_STYLE = HighlightStyle.define([
  { tag: tags.propertyName, class: 'token-key' },
  { tag: tags.string, class: 'token-string' },
  { tag: tags.comment, class: 'token-comment' },
  { tag: tags.punctuation, class: 'token-punctuation' },
]);

export const LANGUAGES: Record<Syntax, Extension> = {
  native: [yaml(), syntaxHighlighting(YAML_STYLE)],
  cursor: colouring(
    /(?<=^|\s)(?<comment>--(?:\s.*)?$)|(?<=^\s*)(?<key>search|get|next|insert|loop|until)\b|(?<keyword>\*\*)/g,
  ),
  chunks: colouring(
    /(?<comment>^\s*#(?!###).*)|(?<key>^[^<]+(?=<\|>))|(?<punctuation><\|\|?>)|(?<keyword>(?<=<\|>\s*)\w+:|####)/g,
  ),
};
