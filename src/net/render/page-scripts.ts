// What runs inside a page. It is text, as the bundler and the type checker know no DOM here.

const OURS = "globalThis[Symbol.for('tagsift')]";

/** Runs before the page's own scripts, and notes when each of their timers is due. A repeating one has no such time. */
export const WATCH_TIMERS = `{
  const timers = new Map();
  ${OURS} = { timers };
  const after = (name, note) => {
    globalThis[name] = new Proxy(globalThis[name], {
      apply(native, _, values) {
        const id = Reflect.apply(native, globalThis, values);
        note(id, values);
        return id;
      },
    });
  };
  after('setTimeout', (id, [, delay]) => delay > 0 && timers.set(id, performance.now() + Number(delay)));
  after('setInterval', (id) => timers.set(id, null));
  for (const name of ['clearTimeout', 'clearInterval']) after(name, (_, [id]) => timers.delete(id));
}`;

export interface PageState {
  /** The text nodes, and the count of the elements. */
  texts: string[];
  elements: number;
  /** Whether it shows a word or a sign that says that more is coming. */
  showsLoading: boolean;
  /** The milliseconds until the next timer, if there is one. */
  nextTimer: number | undefined;
  hasInterval: boolean;
}

const LOADING_TEXT =
  /^\W*(?:(?:now |still )?loading|fetching|please wait|one moment|just a moment|wird geladen|lädt|chargement|cargando|carregando|caricamento|laden|загрузка|読み込み中|加载中)(?:.{0,30}(?:\.\.|…)|(?: \S+){0,2})\W*$/iu;
const LOADING_SIGN =
  '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow]), .spinner, .loading, .loader, .skeleton';
/** A timer that is due may not have run yet. */
const LATE_TIMER_MS = 250;

export const READ_STATE = `(() => {
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const texts = [];
  let showsLoading = [...document.querySelectorAll('${LOADING_SIGN}')].some(isShown);
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const text = node.data.trim();
    if (!text || node.parentElement.matches('script, style, noscript')) continue;
    texts.push(text);
    showsLoading ||= text.length < 60 && ${LOADING_TEXT}.test(text) && isShown(node.parentElement);
  }
  const { timers } = ${OURS};
  let nextTimer, hasInterval = false;
  for (const [id, due] of timers) {
    const wait = due - performance.now();
    if (due === null) hasInterval = true;
    else if (wait < -${LATE_TIMER_MS}) timers.delete(id);
    else nextTimer = Math.min(nextTimer ?? wait, wait);
  }
  const elements = document.querySelectorAll('body :not(script)').length;
  return { texts, elements, showsLoading, nextTimer, hasInterval };
})()`;

export const CLICKABLE = 'data-tagsift-clickable';

/** A copy of the markup for our own selectors, in which each element that can be clicked has a number. */
export const NUMBERED_MARKUP = `(() => {
  const root = document.documentElement;
  const copy = document.implementation.createHTMLDocument().importNode(root, true);
  const elements = (${OURS}.elements = root.querySelectorAll('*'));
  copy.querySelectorAll('*').forEach((element, number) => {
    const shown = elements[number];
    if (shown.checkVisibility({ visibilityProperty: true }) && !shown.closest(':disabled, [aria-disabled=true]'))
      element.setAttributeNS(null, '${CLICKABLE}', number);
  });
  return '<!doctype html>' + copy.outerHTML;
})()`;

/** Not with the mouse, which a cookie banner would catch. */
export const clickOn = (number: number) => `{
  const element = ${OURS}.elements[${number}];
  element.scrollIntoView({ block: 'center', behavior: 'instant' });
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
    element.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, composed: true, view: window }));
}`;

/** A screen at a time, from a little way back: what triggers the loading may lie above a tall footer. */
export const SCROLL_DOWN = `(async () => {
  const [SCREENS_BACK, MOST_STEPS, LEAST_HEIGHT] = [3, 100, 100];
  const frame = () => new Promise(requestAnimationFrame);
  const scrolls = (box) =>
    box.clientHeight >= LEAST_HEIGHT && box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const boxes = new Set([document.scrollingElement ?? document.documentElement, ...[...document.querySelectorAll('*')].filter(scrolls)]);
  await Promise.all([...boxes].map(async (box) => {
    const end = box.scrollHeight - box.clientHeight;
    let top = Math.max(0, box.scrollTop - SCREENS_BACK * box.clientHeight);
    for (const step = Math.max(box.clientHeight, (end - top) / MOST_STEPS, 1); ; top += step) {
      box.scrollTo({ top: Math.min(top, end), behavior: 'instant' });
      await frame().then(frame);
      if (top >= end) break;
    }
    // A page that fits the window cannot be scrolled, and may still listen.
    if (end === 0) document.dispatchEvent(new Event('scroll', { bubbles: true }));
  }));
})()`;

/**
 * The page's markup, with its open shadow roots as the templates that declare them. With scripts on, a browser shows
 * nothing of `<noscript>`, and keeps its content as text that would parse anew.
 */
export const READ_MARKUP = `(() => {
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('noscript')) element.remove();
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  }
  const { doctype, documentElement: html } = document;
  const start = doctype ? new XMLSerializer().serializeToString(doctype) : '';
  if (roots.length === 1) return start + (html?.outerHTML ?? '');
  const startTag = html.cloneNode().outerHTML.replace(/<[/][^<]*$/, '');
  return start + startTag + html.getHTML({ shadowRoots: roots.slice(1) }) + '</html>';
})()`;
