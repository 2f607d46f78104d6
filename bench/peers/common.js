// Each file in this folder does tagsift's jobs with one other package, as its users write them. They leave out the
// rare cases that tagsift handles, which favours them. A job takes a string, or bytes if its file has `takesBytes`.

export const PAGE_URL = 'https://example.com/section/page.html';
export const QUERY = 'a[href], p';
export const TEASER_CHARS = 400;
export const MASKED = ['garden', 'river', 'time'];

export const absolute = (href, base = PAGE_URL) => URL.parse(href, base)?.href ?? null;
export const oneLine = (text) => text.replace(/\s+/g, ' ').trim();

export function readJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** From rows of `[value, colspan, rowspan]` to rows of values. */
export function gridOf(rows) {
  const grid = rows.map(() => []);
  rows.forEach((cells, y) => {
    let x = 0;
    for (const [value, colspan, rowspan] of cells) {
      while (grid[y][x] !== undefined) x++;
      const width = Number(colspan) || 1;
      for (const covered of grid.slice(y, y + (Number(rowspan) || 1))) {
        for (let column = x; column < x + width; column++) covered[column] = value;
      }
    }
  });
  return grid;
}

/** A page in the form that a peer's jobs take. Peers do not sniff, so they are told the encoding. */
export function inputFor(peer, page, encoding = 'utf-8') {
  if (typeof page === 'string') return peer.takesBytes ? Buffer.from(page) : page;
  if (encoding === 'utf-8') return peer.takesBytes ? page : page.toString();
  return inputFor(peer, encoding === 'latin1' ? page.toString('latin1') : new TextDecoder(encoding).decode(page));
}
