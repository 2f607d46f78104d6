import { crawl } from '../../src/index.ts';

export const TITLES = { fields: { title: 'h1' } };
export const QUICK = { delay: 0, retryDelay: 1, proxy: false, seedsAreNamed: true };

export const page = (title, ...hrefs) =>
  `<h1>${title}</h1>${hrefs.map((href) => `<a href="${href}">link</a>`).join('')}`;

/** Crawls to the end with no delays, and gives all that came of it. */
export async function crawled(recipe, options) {
  const events = [];
  const records = [];
  const iterator = crawl(recipe, { ...QUICK, ...options, onEvent: (event) => events.push(event) });
  for (;;) {
    const { done, value } = await iterator.next();
    if (!done) {
      records.push(value);
      continue;
    }
    const pages = events.flatMap((event) => event.result ?? []);
    return {
      records,
      events,
      summary: value,
      titles: records.map(({ title }) => title).sort(),
      warnings: events.flatMap((event) => event.message ?? []),
      failed: pages.filter(({ outcome }) => outcome === 'failed'),
      skipped: pages.filter(({ outcome }) => outcome === 'skipped'),
    };
  }
}

/** The paths that a server was asked for, but for robots.txt. */
export const asked = (site) => site.requests.map(({ url }) => url).filter((url) => url !== '/robots.txt');
