// The reference job: from bytes, read the title, the description, every link's href and text, every
// image's source, and the text of all h1-h3 and paragraphs.
import { setTimeout } from 'node:timers/promises';
import { load } from 'cheerio';
import { DomUtils, parseDocument } from 'htmlparser2';
import { parse as parsePeer } from 'node-html-parser';
import { compile, parse } from '../dist/index.js';
import { REFERENCE_RECIPE } from './support/reference-recipe.js';
import { megabytesOf, rounded, sideBySide } from './support/timing.js';

const ROUNDS = 5;
/** The other parsers take so long that fewer rounds have to do. */
const SLOW_ROUNDS = 1;
const SERVED = { contentType: 'text/html; charset=utf-8' };
const CSS = ['title', 'meta[name=description]', 'a[href]', 'img[src]', 'h1, h2, h3', 'p'];
const XPATH = ['//title', '//meta[@name="description"]', '//a[@href]', '//img[@src]', '//h1 | //h2 | //h3', '//p'];
const TESTS = [
  ({ name }) => name === 'title',
  ({ name, attribs }) => name === 'meta' && attribs.name === 'description',
  ({ name, attribs }) => name === 'a' && 'href' in attribs,
  ({ name, attribs }) => name === 'img' && 'src' in attribs,
  ({ name }) => name === 'h1' || name === 'h2' || name === 'h3',
  ({ name }) => name === 'p',
];

function record([titles, metas, anchors, images, headings, paragraphs], attr, text) {
  return {
    title: titles[0] && text(titles[0]),
    description: metas[0] && attr(metas[0], 'content'),
    links: anchors.map((node) => ({ href: attr(node, 'href'), text: text(node) })),
    images: images.map((node) => attr(node, 'src')),
    headings: headings.map(text),
    paragraphs: paragraphs.map(text),
  };
}

const textContent = (node) => node.textContent;
const ownRecord = (found) => record(found, (node, name) => node.attr(name), textContent);
const domRecord = (found) => record(found, (node, name) => node.attribs[name], DomUtils.textContent);
const recipe = compile(REFERENCE_RECIPE);

const parseOwn = (page) => parse(page, SERVED);
/** How each tool parses a page, and reads the values from what that gives. */
const FAST_TOOLS = {
  'tagsift, CSS': [parseOwn, (doc) => ownRecord(CSS.map((query) => doc.css(query)))],
  'tagsift, XPath': [parseOwn, (doc) => ownRecord(XPATH.map((query) => doc.xpath(query)))],
  'tagsift, recipe': [parseOwn, (doc) => recipe.extract(doc)[0]],
  'node-html-parser': [
    (page) => parsePeer(page.toString()),
    (root) =>
      record(
        CSS.map((query) => root.querySelectorAll(query)),
        (node, name) => node.getAttribute(name),
        textContent,
      ),
  ],
};
const SLOW_TOOLS = {
  htmlparser2: [
    (page) => parseDocument(page.toString()),
    (doc) => domRecord(TESTS.map((test) => DomUtils.findAll(test, doc.children))),
  ],
  cheerio: [(page) => load(page.toString()), ($) => domRecord(CSS.map((query) => $(query).toArray()))],
};

function secondsOf(tools, pages, rounds) {
  const jobs = Object.entries(tools).flatMap(([name, [parseIt, read]]) => [
    [name, () => pages.forEach((page) => void read(parseIt(page)))],
    [`${name} parse`, () => pages.forEach((page) => void parseIt(page))],
  ]);
  return sideBySide(Object.fromEntries(jobs), rounds);
}

async function memoryInUse() {
  gc();
  // Buffers are freed in the background.
  await setTimeout(100);
  gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** What the trees hold after the job has run on them, their source included. */
async function heldBytes([parseIt, read], pages) {
  const before = await memoryInUse();
  const trees = pages.map(parseIt);
  for (const tree of trees) read(tree);
  const held = (await memoryInUse()) - before;
  trees.length = 0;
  return held;
}

export async function run(pages) {
  const megabytes = megabytesOf(pages);
  const seconds = { ...secondsOf(FAST_TOOLS, pages, ROUNDS), ...secondsOf(SLOW_TOOLS, pages, SLOW_ROUNDS) };
  const rows = {};
  for (const [name, tool] of Object.entries({ ...FAST_TOOLS, ...SLOW_TOOLS })) {
    rows[name] = {
      'job, MB/s': Math.round(megabytes / seconds[name]),
      'times node-html-parser': rounded(seconds['node-html-parser'] / seconds[name]),
      'parse only, MB/s': Math.round(megabytes / seconds[`${name} parse`]),
      'bytes held per byte': rounded((await heldBytes(tool, pages)) / 1e6 / megabytes),
    };
  }
  console.log(`The reference job on ${pages.length} pages (${rounded(megabytes)} MB), per CPU second.`);
  console.log('Targets: 10 times node-html-parser, and at most 3 bytes held per byte.');
  console.table(rows);
}
