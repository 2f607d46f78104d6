import { expect } from 'vitest';
import { absoluteUrls, clean, mapUrls, parse, resources, rewrite, truncate } from '../../dist/index.js';
import { sharedTest } from '../support/shared.js';
import { attribute, descendants, HOSTS, judge, letters, savedPages, skeleton } from './judge.js';

const url = 'https://a.example/d/';

sharedTest(
  'teasers of the saved pages are prefixes, and stay in their host',
  () => {
    const wrong = savedPages().flatMap(([file, bytes], index) => {
      const whole = letters(judge(parse(bytes).sourceText));
      const host = HOSTS[index % HOSTS.length];
      return [400, 3000].flatMap((chars) => {
        const teaser = truncate(bytes, { chars, ellipsis: '' });
        const kept = letters(judge(teaser));
        const isRight =
          whole.startsWith(kept) && (kept !== '' || whole === '') && skeleton(host, teaser) === skeleton(host, '');
        return isRight ? [] : [`${file} at ${chars}`];
      });
    });
    expect(wrong).toEqual([]);
  },
  180_000,
);

sharedTest(
  'the saved pages are unchanged by no edits, and take edits where parse5 sees them',
  () => {
    for (const [file, bytes] of savedPages()) {
      expect(rewrite(bytes).equals(bytes), file).toBe(true);
      const marked = rewrite(bytes, (page) => page.setAttribute('a', 'data-mark', 'é'));
      const links = [...descendants(judge(parse(marked).sourceText))].filter((node) => node.tagName === 'a');
      expect(
        links.every((link) => attribute(link, 'data-mark') === 'é'),
        file,
      ).toBe(true);
      expect(rewrite(marked, (page) => page.removeAttribute('a', 'data-mark')).equals(bytes), file).toBe(true);
    }
  },
  180_000,
);

sharedTest(
  'the saved pages keep their text',
  () => {
    const wrong = savedPages().filter(([, bytes], index) => {
      const options = { document: index % 2 === 0, trusted: index % 3 === 0, indent: index % 5 < 2 };
      return letters(judge(clean(bytes, options))) !== letters(judge(parse(bytes).sourceText));
    });
    expect(wrong.map(([file]) => file)).toEqual([]);
  },
  180_000,
);

sharedTest(
  'the saved pages have the same resources once their URLs are absolute',
  () => {
    const urls = (bytes, url) => resources(parse(bytes, { url })).map((resource) => resource.url);
    for (const [file, bytes] of savedPages()) {
      expect(urls(mapUrls(bytes, absoluteUrls, { url }), 'https://elsewhere.example/'), file).toEqual(urls(bytes, url));
    }
  },
  180_000,
);
