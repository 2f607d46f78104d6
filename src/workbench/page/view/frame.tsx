import { useSignal, useSignalEffect } from '@preact/signals';
import { useReducer, useRef } from 'preact/hooks';
import type { PageView } from '../../protocol.ts';
import { clickNode } from '../state/editing.ts';
import * as state from '../state/store.ts';
import { Drawing } from './drawing.ts';
import { hideOverlays } from './overlays.ts';
import { listen } from './pointer.ts';

/** A page that is wider than its pane shrinks to fit, down to this. */
const SMALLEST_SCALE = 0.6;

/** Restyling a large page takes a while, so it waits for the results to be painted, and for a pause in typing. */
const MARK_DELAY_MS = 80;

/** The room that a box's label needs. */
const [LABEL_WIDTH, LABEL_HEIGHT] = [220, 26];

export function Frame({ view, isPlain }: { view: PageView & { page: number }; isPlain: boolean }) {
  const keyboard = useRef<HTMLButtonElement>(null);
  const drawing = useSignal<Drawing | undefined>(undefined);
  const hovered = useSignal<Element | undefined>(undefined);
  const scale = useSignal(1);
  const [, redraw] = useReducer((count: number, _: null) => count + 1, 0);

  const draw = (frame: HTMLIFrameElement) => {
    if (!frame.contentDocument || drawing.value?.document === frame.contentDocument) return;
    const drawn = new Drawing(frame.contentDocument, view, isPlain);
    const shrinkToFit = () => {
      const { scrollWidth = 0, clientWidth = 0 } = drawn.document.scrollingElement ?? {};
      if (!isPlain && scrollWidth > clientWidth + 2)
        scale.value = Math.max(SMALLEST_SCALE, (scale.value * clientWidth) / scrollWidth);
    };
    const settle = () => {
      hideOverlays(drawn.document);
      shrinkToFit();
    };
    drawn.document.addEventListener('load', ({ target }) => (target as Element).localName === 'link' && settle(), true);
    settle();
    listen(drawn, keyboard.current, {
      onHover: (element) => {
        hovered.value = element;
      },
      onPick: (element, isIncluding) => {
        const node = drawn.idOf(element);
        if (node !== undefined) clickNode(view.page, node, isIncluding ? 'include' : undefined);
      },
      onMove: () => redraw(null),
    });
    drawing.value = drawn;
  };

  const preview = () => (state.preview.value?.page === view.page ? state.preview.value : undefined);
  const spotlit = () =>
    state.spotlight.value?.page === view.page ? drawing.value?.elementOf(state.spotlight.value.node) : undefined;
  useSignalEffect(() => {
    const selected = preview()?.columns.indexOf(state.field.value ?? '') ?? -1;
    const [drawn, marks, found] = [drawing.value, preview()?.marks, state.found.value?.nodes ?? []];
    const timer = setTimeout(() => drawn?.mark(marks, selected, found), MARK_DELAY_MS);
    return () => clearTimeout(timer);
  });
  useSignalEffect(() => {
    if (view.isTree)
      drawing.value?.document.documentElement.style.setProperty('color-scheme', state.theme.value || 'light dark');
  });
  useSignalEffect(() => spotlit()?.scrollIntoView({ block: 'center' }));

  const caption = (element: Element) => {
    const { columns = [], marks } = preview() ?? {};
    const ids = [element, element.parentElement].map(
      (one) => (one?.textContent === element.textContent ? drawing.value?.idOf(one) : -1) ?? -1,
    );
    const readers = columns.filter((_, column) => ids.some((id) => marks?.fields[column]?.includes(id)));
    if (readers.length > 0) return `Select “${readers[0]}”`;
    const link = element.closest('a') ?? element.querySelector(':scope > a:only-child');
    if (link && view.next.includes(drawing.value?.idOf(link) ?? -1)) return 'Follow to the next page';
    if (view.isTree) return 'Add a column';
    return `Add a column · ${[element.localName, ...element.classList].slice(0, 2).join('.')}`;
  };
  const size = `${100 / scale.value}%`;
  const label = hovered.value && caption(hovered.value);
  return (
    <div class="frame">
      <iframe
        title="The loaded page"
        class={view.isTree ? 'tree' : undefined}
        sandbox="allow-same-origin"
        tabIndex={-1}
        src={`${state.session.peek()?.viewPath}/frame/${view.quirks ? 'quirks' : 'standard'}`}
        style={{ width: size, height: size, transform: `scale(${scale.value})` }}
        onLoad={({ currentTarget }) => draw(currentTarget)}
      />
      {box(spotlit(), scale.value, 'spotlight')}
      {box(hovered.value, scale.value, 'hover', label)}
      <button ref={keyboard} type="button" class="keyboard">
        Pick by keyboard: ↓ ↑ move, ← → widen and narrow, Enter picks
      </button>
      <span class="unseen" aria-live="polite">
        {document.activeElement === keyboard.current && hovered.value?.textContent?.slice(0, 120)}
      </span>
    </div>
  );
}

/** Drawn over the frame, where the page's styles cannot hide it. */
function box(element: Element | undefined, scale: number, kind: string, label?: string) {
  if (!element) return null;
  const { x, y, width, height } = element.getBoundingClientRect();
  const isAtRight = (element.ownerDocument.documentElement.clientWidth - x) * scale < LABEL_WIDTH;
  const style = {
    left: `${x * scale}px`,
    top: `${y * scale}px`,
    width: `${width * scale}px`,
    height: `${height * scale}px`,
  };
  return (
    <div class={`box ${kind}`} style={style}>
      {label && (
        <span class={`${y * scale < LABEL_HEIGHT ? 'below' : ''} ${isAtRight ? 'at-right' : ''}`}>{label}</span>
      )}
    </div>
  );
}
