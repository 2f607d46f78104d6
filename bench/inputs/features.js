// For each feature: the call, the command, the files in ../peers that do the same, and how much a result holds.
import * as tagsift from '../../dist/index.js';
import { MASKED, PAGE_URL, QUERY, TEASER_CHARS } from '../peers/common.js';

export const RECIPE = { each: 'a[href]', fields: { text: '.', url: { xpath: '@href', as: 'url' } } };
export const RECIPE_FILE = 'recipe.json';

const OPTIONS = { url: PAGE_URL };
const parse = (page) => tagsift.parse(page, OPTIONS);
const recipe = tagsift.compile(RECIPE);
const textsOf = (nodes) => nodes.map((node) => node.textContent);

const items = (list) => list.length;
/** ASCII only, so that the encoding does not matter. */
const letters = (text) => String(text).replace(/[^!-~]+/g, '').length;
const tags = (markup) => markup.toString('latin1').split('<').length;
const cells = (tables) => tables.reduce((sum, { rows }) => sum + rows.flat().length, 0);
/** Not by quantity, where the two sides look for different things. */
const presence = (result) => Number(result !== undefined);

function countEvents(page) {
  let count = 0;
  const parser = new tagsift.EventParser((event) => {
    if (event.type === 'start') count += 1 + Object.keys(event.attrs).length;
    else if (event.type === 'text') count += event.text.length;
  });
  parser.write(page);
  parser.end();
  return count;
}

function rewriting(edit, flags) {
  const call = (page) => tagsift.rewrite(page, edit, OPTIONS);
  return { call, command: ['rewrite', ...flags], isForOnePage: true, peers: ['lol-html'], amount: tags };
}

export const FEATURES = {
  query: {
    call: (page) => textsOf(parse(page).css(QUERY)),
    command: ['query', QUERY],
    peers: ['node-html-parser'],
    amount: items,
  },
  xpath: { call: (page) => textsOf(parse(page).xpath('//a[@href] | //p')), peers: ['node-html-parser'], amount: items },
  recipe: {
    call: (page) => recipe.extract(page, OPTIONS),
    command: ['extract', RECIPE_FILE, '--url', PAGE_URL],
    peers: ['node-html-parser'],
    amount: items,
  },
  text: {
    call: (page) => tagsift.text(parse(page)),
    command: ['text'],
    peers: ['htmlparser2', 'node-html-parser'],
    amount: letters,
  },
  links: {
    call: (page) => tagsift.links(parse(page)),
    command: ['links', '--url', PAGE_URL],
    peers: ['htmlparser2', 'node-html-parser'],
    amount: items,
  },
  resources: {
    call: (page) => tagsift.resources(parse(page)),
    command: ['resources', '--url', PAGE_URL],
    peers: ['cheerio'],
    amount: items,
  },
  tables: {
    call: (page) => tagsift.tables(parse(page)),
    command: ['tables'],
    peers: ['node-html-parser', 'cheerio'],
    amount: cells,
  },
  metadata: {
    call: (page) => tagsift.metadata(parse(page)),
    command: ['meta'],
    peers: ['cheerio'],
    amount: ({ jsonLd }) => jsonLd.length,
  },
  errors: { call: (page) => parse(page).errors, command: ['errors'], peers: ['parse5'], amount: presence },
  outerHTML: { call: (page) => parse(page).outerHTML, peers: ['node-html-parser', 'htmlparser2'], amount: letters },
  events: { call: countEvents, peers: ['htmlparser2'], amount: Number },
  truncate: {
    call: (page) => tagsift.truncate(page, { chars: TEASER_CHARS }),
    command: ['truncate', '--chars', String(TEASER_CHARS)],
    isForOnePage: true,
    peers: ['truncate-html'],
    amount: (teaser) => teaser.replace(/<(head|script|style)\b.*?<\/\1>|<[^>]*>|\s/gs, '').length,
  },
  clean: { call: tagsift.clean, command: ['clean'], isForOnePage: true, peers: ['sanitize-html'], amount: tags },
  xml: { call: tagsift.xml, command: ['xml'], isForOnePage: true, peers: ['htmlparser2'], amount: tags },
  mapUrls: {
    ...rewriting((page) => page.mapUrls(tagsift.absoluteUrls), ['--absolute-urls', '--url', PAGE_URL]),
    amount: (page) => String(page).split('https://example.com/').length,
  },
  edit: {
    ...rewriting(
      (page) => page.setAttribute('a', 'rel', 'nofollow').remove('img'),
      ['-s', 'a', '--set-attribute', 'rel=nofollow', '--remove', 'img'],
    ),
    amount: (page) => String(page).split('nofollow').length,
  },
  mask: {
    ...rewriting((page) => page.mask(MASKED), ['--mask', MASKED.join()]),
    amount: (page) => String(page).split('****').length,
  },
  linkify: rewriting((page) => page.linkify(), ['--linkify']),
};
