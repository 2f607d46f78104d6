import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

const pages = [
  'README.md',
  ...fs
    .readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => fs.readFileSync(page, 'utf8');

/** A line such as `doc.title; // 'Tools'` states a value. */
const STATED_VALUE = /^(?!const |let |import )(\S.*); \/\/ (['"[{\d-].*|true|false|null)$/gm;
const USES_NETWORK = /\b(?:fetch|crawl|watch|mirror|checkLinks)\w*\(/;

const examples = pages.flatMap((page) =>
  [...read(page).matchAll(/^```js\n(.*?)^```$/gms)]
    .map(([, code], index) => [`${page}, example ${index + 1}`, code])
    .filter(([, code]) => code.startsWith('import ') && code.match(STATED_VALUE) && !USES_NETWORK.test(code)),
);

test.each(examples)('%s gives the values that it states', (_, code) => {
  const checked = code.replace(STATED_VALUE, (_, actual, stated) => `assert.deepEqual(${actual}, ${stated});`);
  const script = `import assert from 'node:assert/strict';\n${checked}\nconsole.log('done');`;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' })).toMatch(
    /done\n$/,
  );
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const prose = read(page).replace(/```.*?```|`[^`\n]*`/gs, '');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    if (!fs.existsSync(target)) return true;
    return anchor && ![...read(target).matchAll(/^#+ (.*)$/gm)].some(([, heading]) => anchorOf(heading) === anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
