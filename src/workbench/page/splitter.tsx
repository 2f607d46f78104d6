import { useState } from 'preact/hooks';

const [LEAST, MOST, STEP] = [20, 80, 3];
const STEPS: Record<string, number> = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP };

/** Sets its parent's `--split`, the share of the pane before it. */
export function Splitter({ label, vertical, start }: { label: string; vertical?: boolean; start: number }) {
  const [share, setShare] = useState(start);
  const move = ({ parentElement }: HTMLElement, wanted: number) => {
    const value = Math.min(MOST, Math.max(LEAST, wanted));
    parentElement?.style.setProperty('--split', `${value}%`);
    setShare(value);
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation={vertical ? 'vertical' : 'horizontal'}
      aria-valuenow={Math.round(share)}
      onKeyDown={({ currentTarget, key }) => move(currentTarget, share + (STEPS[key] ?? 0))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, x, y }) => {
        const box = currentTarget.hasPointerCapture(pointerId) && currentTarget.parentElement?.getBoundingClientRect();
        if (box) move(currentTarget, 100 * (vertical ? (x - box.x) / box.width : (y - box.y) / box.height));
      }}
    />
  );
}
