// Repair on real redesigns. The right values are those that recipe-scrapers expects, mostly from the pages' JSON-LD.
import fs from 'node:fs';
import path from 'node:path';
import { compile, parse, repair, selectorFor, take } from '../../dist/index.js';
import { copiedSelector } from './mutation-trial.js';

export const REDESIGNS = path.resolve(import.meta.dirname, '../../../shared/sites/redesigns');

const wordsOf = (text) => new Set(text.toLowerCase().match(/\p{L}+|\d+/gu) ?? []);
function likeness(one, other) {
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared / (one.size + other.size - shared || 1);
}

function load(site, version) {
  const html = fs.readFileSync(path.join(REDESIGNS, site, `${version}.html`), 'utf8');
  const page = parse(html.replace(/<script[^>]*ld\+json[^>]*>.*?<\/script>/gis, ''));
  const labels = JSON.parse(fs.readFileSync(path.join(REDESIGNS, site, `${version}.json`), 'utf8'));
  const texts = page
    .css('body *:not(script, style, svg *)')
    .filter((node) => node.textContent.length < 3000)
    .map((node) => ({ node, words: wordsOf(node.text) }));
  return { page, labels, texts };
}

/** The elements that show a field, or none if it is not visible. */
function shown({ labels, texts }, field) {
  const matching = (value, least) =>
    texts.filter(({ words }) => likeness(words, wordsOf(value ?? '')) >= least).map(({ node }) => node);
  if (field !== 'ingredients') {
    const nodes = matching(labels[field], field === 'title' ? 1 : 0.5).filter((node) =>
      node.text.toLowerCase().includes(labels[field].toLowerCase()),
    );
    const exact = nodes.filter((node) => node.text.length === labels[field].length);
    return [nodes.find((node) => node.name === 'h1') ?? exact[0] ?? nodes[0]].filter(Boolean);
  }
  const byPath = new Map();
  for (const node of new Set(labels.ingredients.flatMap((value) => matching(value, 0.6)))) {
    const key = copiedSelector(node).replace(/:nth-child\(\d+\)/g, '');
    byPath.set(key, [...(byPath.get(key) ?? []), node]);
  }
  const agreement = (nodes) =>
    likeness(wordsOf(nodes.map((node) => node.text).join(' ')), wordsOf(labels.ingredients.join(' ')));
  const [best = []] = [...byPath.values()].sort((one, other) => agreement(other) - agreement(one));
  return best.length >= labels.ingredients.length / 2 ? best : [];
}

function isRight(value, field, { labels }) {
  const right = labels[field];
  if (field !== 'ingredients')
    return likeness(wordsOf(value ?? ''), wordsOf(right ?? '')) >= (field === 'title' ? 0.8 : 0.5);
  const isOfSize = Math.abs(value.length - right.length) <= right.length / 10;
  return isOfSize && likeness(wordsOf(value.join(' ')), wordsOf(right.join(' '))) >= 0.7;
}

/** Each field is tried with a generated selector, and with a brittle one as copied from a browser. */
export function redesignOutcomes(site) {
  const [before, after] = [load(site, 'before'), load(site, 'after')];
  return ['title', 'ingredients', 'author'].flatMap((field) => {
    const nodes = shown(before, field);
    if (nodes.length === 0) return [];
    const all = field === 'ingredients';
    const generated = selectorFor(nodes, { all })?.selector;
    const matches =
      all && generated
        ? compile({ each: generated, fields: { text: '.' } })
            .locate(before.page)
            .map(({ node }) => node)
        : nodes;
    if (!isRight(all ? matches.map((node) => take(node)) : take(nodes[0]), field, before))
      return [{ site, field, outcome: 'unlabelled' }];
    return Object.entries({ generated, copied: matches.map(copiedSelector).join(', ') }).map(([style, selector]) => {
      const recipe = compile({ fields: { [field]: { any: [selector], all } } });
      const works = (by) => isRight(by.extract(after.page)[0][field], field, after);
      const mended = repair(recipe, { before: before.page, after: after.page });
      const [entry] = mended.fields;
      const unproposed = works(recipe) ? 'unbroken' : shown(after, field).length > 0 ? 'left' : 'gone';
      const outcome = entry?.selector
        ? works(mended.recipe)
          ? works(recipe)
            ? 'unbroken'
            : 'restored'
          : 'wrong'
        : unproposed;
      return { site, field, style, outcome, entry, right: after.labels[field] };
    });
  });
}
