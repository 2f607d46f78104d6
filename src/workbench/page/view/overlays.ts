// A page's scripts would take away its cookie banner once that is answered. Here they do not run.

const CONSENT = ['cookie', 'consent', 'gdpr', 'onetrust', 'didomi']
  .map((word) => `[id*=${word} i], [class*=${word} i]`)
  .join();
/** What covers this share of the frame is a veil, unless it has this share of the page's text. */
const [LEAST_COVER, MOST_TEXT] = [0.8, 0.5];
const UNLOCKED = { position: 'static', overflow: 'visible', height: 'auto' };

/** Hides what is fixed over the page, and lets the page scroll again. The elements stay, so the tree is the server's. */
export function hideOverlays(document: Document): void {
  const { defaultView: window, body } = document;
  if (!window || !body) return;
  const { innerWidth, innerHeight } = window;
  const isFixed = (element: Element) => element !== body && window.getComputedStyle(element).position === 'fixed';
  const covers = (element: Element) => {
    const { width, height } = element.getBoundingClientRect();
    return width * height >= LEAST_COVER * innerWidth * innerHeight;
  };
  const inMiddle = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).filter(isFixed);
  const under = inMiddle.findLastIndex(covers);
  // A dialog goes with the veil that it stands on.
  const overlays = [...inMiddle.slice(0, under + 1), ...[...body.querySelectorAll(CONSENT)].filter(isFixed)];
  if (overlays.length === 0) return;
  const lengthOf = (element: Element) => element.textContent.replace(/\s+/g, '').length;
  const most = MOST_TEXT * lengthOf(body);
  const veils = overlays.filter((one) => one.matches(CONSENT) || lengthOf(one) < most);
  for (const veil of veils) (veil as HTMLElement).style.setProperty('display', 'none', 'important');
  if (veils.length === 0) return;
  for (const [name, value] of Object.entries(UNLOCKED)) body.style.setProperty(name, value, 'important');
}
