import { Compartment, EditorState } from '@codemirror/state';
import { Decoration, EditorView, lineNumbers } from '@codemirror/view';
import { effect } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import { colouring } from '../editor/colouring.ts';
import * as state from '../state/store.ts';

const MARKUP = colouring(
  /(?<comment><!--.*?-->)|(?<key><\/?[a-z][\w:-]*|\/?>)|(?<==)(?<string>"[^"]*"|'[^']*')|(?<=\s)(?<keyword>[\w:-]+)(?==["'])/gi,
);

export function Source({ source, page }: { source: string; page: number }) {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const spot = new Compartment();
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: source,
      extensions: [
        // A CR stays a character, so that the server's offsets hold.
        EditorState.lineSeparator.of('\n'),
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({ 'aria-label': 'Source of the page' }),
        EditorView.lineWrapping,
        lineNumbers(),
        MARKUP,
        spot.of([]),
      ],
    });
    const stop = effect(() => {
      const { start = 0, end = 0 } = (state.spotlight.value?.page === page && state.spotlight.value.range) || {};
      const marks = end > start ? [Decoration.mark({ class: 'spot' }).range(start, end)] : [];
      const scroll = marks.map(() => EditorView.scrollIntoView(start, { y: 'center' }));
      editor.dispatch({
        effects: [spot.reconfigure(EditorView.outerDecorations.of(Decoration.set(marks))), ...scroll],
      });
    });
    return () => {
      stop();
      editor.destroy();
    };
  }, [source, page]);
  return <div class="code" ref={parent} />;
}
