import { defaultKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { Compartment } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { useEffect, useRef } from 'preact/hooks';
import type { Problem } from '../../protocol.ts';
import { typeRecipe } from '../state/draft.ts';
import * as state from '../state/store.ts';
import { LANGUAGES } from './colouring.ts';

export function Editor() {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const language = new Compartment();
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        lineNumbers(),
        bracketMatching(),
        keymap.of(defaultKeymap),
        placeholder('Your clicks write the recipe here. You can also type one.'),
        language.of([]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Recipe' }),
        EditorView.updateListener.of(({ docChanged, view, state: { doc } }) => {
          if (!docChanged) return;
          // Chromium gives a line the colour of the text that was typed over.
          for (const line of view.contentDOM.querySelectorAll('.cm-line[style]')) line.removeAttribute('style');
          if (doc.toString() !== state.text.peek()) typeRecipe(doc.toString());
        }),
      ],
    });
    state.text.subscribe((text) => showText(editor, text));
    state.syntax.subscribe((syntax) => editor.dispatch({ effects: language.reconfigure(LANGUAGES[syntax]) }));
    state.problem.subscribe((problem) => editor.dispatch(setDiagnostics(editor.state, diagnose(problem))));
  }, []);
  return <div class="code" ref={parent} />;
}

/** Replaces only what differs, so that the cursor stays where it can. */
function showText(editor: EditorView, text: string): void {
  const old = editor.state.doc.toString();
  if (old === text) return;
  const shortest = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shortest && old[from] === text[from]) from++;
  while (from + tail < shortest && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  editor.dispatch({ changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) } });
  // In the same transaction, it would scroll no further than the old text's end.
  editor.dispatch({ effects: EditorView.scrollIntoView(old === '' ? 0 : text.length - tail) });
}

function diagnose(problem: Problem | undefined): Diagnostic[] {
  if (problem?.offset === undefined) return [];
  const text = state.text.peek();
  const from = Math.min(problem.offset, text.length);
  const to = from + (/^\S[\w-]*/.exec(text.slice(from))?.[0].length ?? 0);
  return [{ from, to, severity: 'error', message: problem.message }];
}
