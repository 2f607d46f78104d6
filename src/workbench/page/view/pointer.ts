// Pointing at a drawn page, by mouse and by keyboard.
import { type Drawing, textsOf } from './drawing.ts';

export interface Pointing {
  onHover(element: Element | undefined): void;
  onPick(element: Element, isIncluding: boolean): void;
  /** Boxes that are drawn over the page must move. */
  onMove(): void;
}

/** A text may be missed by this many pixels, as between its lines. */
const SLACK = 3;

/** The text or picture under the pointer, also where a veil lies over it, or a link that is stretched over its card. */
function targetOf(drawing: Drawing, { clientX: x, clientY: y }: MouseEvent): Element | undefined {
  const { document } = drawing;
  const holds = ({ left, right, top, bottom }: DOMRect) =>
    x >= left - SLACK && x <= right + SLACK && y >= top - SLACK && y <= bottom + SLACK;
  const hasTextHere = (element: Element) =>
    textsOf(element).some((text) => {
      const range = document.createRange();
      range.selectNodeContents(text);
      return [...range.getClientRects()].some(holds);
    });
  // An element is also found through its ::after, which may lie far outside it.
  const stack = document.elementsFromPoint(x, y).filter((one) => holds(one.getBoundingClientRect()));
  const top = stack[0]?.closest('svg')?.parentElement ?? stack[0];
  const shown = stack.find((one) => one.localName === 'img' || hasTextHere(one));
  const below = stack.find((one) => one.textContent?.trim());
  const isCover =
    top && below && (!below.contains(top) || getComputedStyle(top).position === 'absolute') && !top.matches('a, input');
  const target = drawing.pickable(shown && !stack[0].closest('svg') ? shown : isCover ? below : top);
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
    ArrowRight: () => [...(current?.children ?? [])].find((child) => drawing.idOf(child) !== undefined),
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
