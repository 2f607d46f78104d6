// Intl.Segmenter is slow, and slower with the length of its text, so it sees only short windows. Its callers
// keep from it all the text that they can.

const WINDOW = 256;

const segmenters: Partial<Record<'grapheme' | 'word', Intl.Segmenter>> = {};

export function segmenterOf(granularity: 'grapheme' | 'word'): Intl.Segmenter {
  segmenters[granularity] ??= new Intl.Segmenter('en', { granularity });
  return segmenters[granularity];
}

/** The segments from `start` on. Each window's last is left to the next one, which sees all of it. */
export function* segments(text: string, start: number, granularity: 'grapheme' | 'word'): Generator<string> {
  for (let at = start, size = WINDOW; at < text.length; ) {
    const from = at;
    const isLast = from + size >= text.length;
    for (const { segment } of segmenterOf(granularity).segment(text.slice(from, from + size))) {
      // The window may also end between the halves of a character that would join this segment.
      if (!isLast && at + segment.length >= from + size - 1) break;
      at += segment.length;
      yield segment;
    }
    size = at === from ? size * 2 : WINDOW;
  }
}
