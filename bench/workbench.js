// From a keystroke in the recipe until its results are painted, in Chromium, on pages of about 500 KB.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { startWorkbench } from '../dist/index.js';

const PAGE_BYTES = 500_000;
const REAL_PAGES = 3;
const WARM_UP = 4;
const KEYSTROKES = 20;
/** Long enough for the page's highlights to follow, so that their cost counts. */
const PAUSE_MS = 150;
const TARGET_MS = 100;

function listing() {
  const card = (number) => `<li class="card"><h3><a href="/items/${number}">Item number ${number}</a></h3>
    <b>$${number % 90}.50</b> <i>$${number % 70}.25</i> <p>${'Some words about it. '.repeat(17)}</p></li>`;
  let html = '<!doctype html><html lang="en"><ul>';
  for (let number = 0; html.length < PAGE_BYTES; number++) html += card(number);
  return Buffer.from(html);
}

// Each keystroke replaces the recipe's last letter, and so changes the table and the highlights on the page.
const FOR_LISTING = {
  recipe: "each: .card\nfields:\n  name: h3\n  link: 'a::attr(href)'\n  about: p\n  price:\n    as: number\n    css: b",
  keys: 'ib',
};
const FOR_ANY_PAGE = {
  recipe: "fields:\n  text: .\n  link: '@href'\n  picture: 'img::attr(src)'\neach: a",
  keys: 'pa',
};

/** In the page: resolves with the milliseconds from the next key until the frame that shows its results. */
function watchKeystroke() {
  const results = document.querySelector('[aria-busy]');
  window.timing = new Promise((resolve) => {
    const onKey = ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        if (results.ariaBusy === 'true') return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      });
      observer.observe(results, { attributeFilter: ['aria-busy'] });
    };
    addEventListener('keydown', onKey, { once: true, capture: true });
  });
}

/** Of the server, the browser and this script together. Unlike the time to wait, it hardly depends on other work. */
async function cpuMilliseconds(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const { user, system } = process.cpuUsage();
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, (user + system) / 1000);
}

async function measure(browser, buffer, { recipe, keys }) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-bench-'));
  process.env.TAGSIFT_USER_STATE = path.join(folder, 'user');
  const workbench = await startWorkbench({ recipe: path.join(folder, 'recipe.yaml'), offline: true });
  const tab = await browser.newPage();
  try {
    await tab.goto(workbench.url);
    await tab.getByText('No page yet').waitFor();
    await tab.locator('input[type=file]').setInputFiles({ name: 'page.html', mimeType: 'text/html', buffer });
    await tab.frameLocator('iframe').locator('a').first().waitFor({ state: 'attached' });
    await tab.getByRole('textbox', { name: 'Recipe' }).fill(recipe);
    await tab.locator('[aria-busy=false] table').waitFor();
    const times = [];
    let cpuAtStart;
    for (let stroke = 0; stroke < WARM_UP + KEYSTROKES; stroke++) {
      if (stroke === WARM_UP) cpuAtStart = await cpuMilliseconds(browser);
      await tab.keyboard.press('Shift+ArrowLeft');
      await tab.evaluate(watchKeystroke);
      await tab.keyboard.press(keys[stroke % 2]);
      times.push(await tab.evaluate(() => window.timing));
      await tab.waitForTimeout(PAUSE_MS);
    }
    const cpu = Math.round(((await cpuMilliseconds(browser)) - cpuAtStart) / KEYSTROKES);
    const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
    const at = (share) => Math.round(sorted[Math.floor(share * KEYSTROKES)]);
    const rows = (await tab.locator('table').getAttribute('aria-rowcount')) - 1;
    return { KB: Math.round(buffer.length / 1000), rows, 'median, ms': at(0.5), '90%, ms': at(0.9), 'CPU, ms': cpu };
  } finally {
    await tab.close();
    await workbench.close();
    fs.rmSync(folder, { recursive: true });
  }
}

export async function run(pages) {
  const distance = ({ length }) => Math.abs(length - PAGE_BYTES);
  const real = pages.toSorted((a, b) => distance(a) - distance(b)).slice(0, REAL_PAGES);
  const browser = await chromium.launch({
    executablePath: execSync('command -v chromium', { encoding: 'utf8' }).trim(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const rows = {};
  try {
    for (const [index, page] of real.entries())
      rows[`saved page ${index + 1}`] = await measure(browser, page, FOR_ANY_PAGE);
    rows['generated listing'] = await measure(browser, listing(), FOR_LISTING);
  } finally {
    await browser.close();
  }
  console.log(`From a keystroke to painted results, of ${KEYSTROKES}. Target: ${TARGET_MS} ms.`);
  console.table(rows);
}
