// Pointing at a drawn page, by mouse and by keyboard.
import type { Drawing } from './drawing.ts';

export interface Pointing {
  onHover(element: Element | undefined): void;
  onPick(element: Element, isIncluding: boolean): void;
  /** Boxes that are drawn over the page must move. */
  onMove(): void;
}

/** The smallest thing under the pointer, also where an empty link or a veil lies over it. */
function targetOf({ document }: Drawing, event: MouseEvent): Element | undefined {
  const stack = document.elementsFromPoint(event.clientX, event.clientY);
  const top = stack[0]?.closest('svg')?.parentElement ?? stack[0];
  const showsSomething = (one: Element) => one.localName === 'img' || one.textContent?.trim();
  const below = stack.find(showsSomething);
  const target = below && !below.contains(top) ? below : top;
  return target === document.body || target === document.documentElement ? undefined : target;
}

/** `keyboard` has the focus in the page's place, whose own links and fields never get it. */
export function listen(drawing: Drawing, keyboard: HTMLElement | null, { onHover, onPick, onMove }: Pointing): void {
  const { document } = drawing;
  let current: Element | undefined;
  const point = (element: Element | undefined) => {
    current = element;
    onHover(element);
  };

  document.addEventListener('mousemove', (event) => point(targetOf(drawing, event)));
  document.documentElement.addEventListener('mouseleave', () => point(undefined));
  for (const type of ['mousedown', 'click', 'auxclick', 'submit', 'dragstart', 'contextmenu']) {
    document.addEventListener(type, (event) => event.preventDefault(), true);
  }
  // As any click elsewhere would, this makes a half-typed name count.
  document.addEventListener('mousedown', () => (globalThis.document.activeElement as HTMLElement | null)?.blur());
  document.addEventListener('click', (event) => {
    const target = targetOf(drawing, event);
    // The second half of a double click would take back the first.
    if (target && event.detail < 2) onPick(target, event.shiftKey);
  });
  for (const type of ['scroll', 'load']) document.addEventListener(type, onMove, true);
  document.defaultView?.addEventListener('resize', onMove);
  // Only the workbench takes files, and its drop zone then covers this frame.
  document.addEventListener('dragover', ({ dataTransfer }) =>
    dispatchEvent(new DragEvent('dragover', { dataTransfer })),
  );

  const step = (by: 1 | -1) => {
    const values = drawing.values();
    const side = by === 1 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const isNext = (one: Element) =>
      current ? current.compareDocumentPosition(one) & side : one.getBoundingClientRect().top >= 0;
    return by === 1 ? values.find(isNext) : values.findLast(isNext);
  };
  const moves: Record<string, () => Element | null | undefined> = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    ArrowLeft: () => current?.parentElement?.closest('body *'),
    ArrowRight: () => current?.firstElementChild,
  };
  keyboard?.addEventListener('blur', () => point(undefined));
  keyboard?.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && current) onPick(current, event.shiftKey);
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    point(move() ?? current);
    current?.scrollIntoView({ block: 'nearest' });
  });
}
