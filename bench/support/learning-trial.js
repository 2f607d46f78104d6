// Scores learning on the labelled templates and listings in ../shared/sites. Every third site is set aside.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { LearnError, learn, nextLinkSelector, parse } from '../../dist/index.js';
import { mean } from './labelled-pages.js';

export const SITES = path.resolve(import.meta.dirname, '../../../shared/sites');
/** The share of records that must agree with the labels. */
const AGREEMENT = 0.9;
const MEANINGLESS = /^(?:text|value|field|span|div|item)(?:_\d+)?$|_\d+$|^.{0,2}$/;

const labelsOf = (set) => JSON.parse(fs.readFileSync(path.join(SITES, set, 'labels.json'), 'utf8'));
const bytesOf = (set, page) => gunzipSync(fs.readFileSync(path.join(SITES, set, `${page}.html.gz`)));
const squeezed = (value) => String(value ?? '').replace(/\s+/g, '');
const everyThird = (sites) => new Set([...new Set(sites)].sort().filter((_, index) => index % 3 === 2));

function learned(pages, examples) {
  try {
    return learn(pages, examples);
  } catch (error) {
    if (error instanceof LearnError) return undefined;
    throw error;
  }
}

export function templateSites() {
  const labels = labelsOf('templates');
  const siteOf = ({ page }) => page.split('/')[0];
  const aside = everyThird(labels.map(siteOf));
  return [...new Set(labels.map(siteOf))].map((site) => ({
    site,
    isSetAside: aside.has(site),
    pages: () =>
      labels
        .filter((label) => siteOf(label) === site)
        .map(({ page, values }) => ({ values, document: parse(bytesOf('templates', page), { encoding: 'utf-8' }) })),
  }));
}

/** Learns from `count` pages, starting at one, and gives each field's F1 on the remaining pages. */
export function templateTrial(pages, { start, count, hasOwnExamples }) {
  const turned = [...pages.slice(start), ...pages.slice(0, start)];
  const [given, rest] = [turned.slice(0, count), turned.slice(count)];
  const examples = given.map(({ values }) =>
    Object.fromEntries(Object.entries(values).flatMap(([name, [value]]) => (value ? [[name, value]] : []))),
  );
  const result = learned(
    given.map(({ document }) => document),
    hasOwnExamples ? examples : examples[0],
  );
  const records = rest.map(({ document }) => result?.recipe.extract(document, { onWarning() {} })[0] ?? {});
  return Object.keys(examples[0]).map((name) => {
    const rows = rest.map(({ values }, index) => ({ wanted: values[name], got: [records[index][name]].flat()[0] }));
    const isHit = ({ wanted, got }) => wanted.map(squeezed).includes(squeezed(got));
    const total = rows.filter(({ got }) => got).length + rows.filter(({ wanted }) => wanted.length > 0).length;
    const misses = rows.filter((row) => !isHit(row) && (row.got || row.wanted.length > 0));
    return {
      name,
      f1: total === 0 ? 1 : (2 * rows.filter(isHit).length) / total,
      misses,
      definition: result?.definition,
    };
  });
}

export function listingPages() {
  const labels = labelsOf('listings');
  const siteOf = ({ url, page }) => (url ? new URL(url).hostname.replace(/^www\./, '') : page);
  const withList = new Set(labels.filter(({ each }) => each).map(siteOf));
  const aside = new Set([...everyThird(withList), ...everyThird(labels.map(siteOf).filter((s) => !withList.has(s)))]);
  return labels.map((label) => ({
    label,
    isSetAside: aside.has(siteOf(label)),
    open: () => parse(bytesOf('listings', label.page), { url: label.url, encoding: label.encoding }),
  }));
}

/** All that the selector matches must lead where a labelled link does. */
export function isNextLinkRight(document, { next }) {
  const target = (link) =>
    URL.parse(link.attr('data-href') ?? link.attr('href') ?? '', document.baseUrl)?.href.replace(/#.*/, '');
  const wanted = next
    .flatMap((selector) => document.css(selector))
    .map((node) => node.closest('[href]') ?? node.css('[href]')[0] ?? node);
  const found = nextLinkSelector(document)?.matches ?? [];
  if (found.length === 0) return wanted.length === 0;
  return found.every((link) => wanted.map(target).includes(target(link)));
}

/** The list is right if its records pair off with the labelled ones, and a field if some column has its values. */
export function listingTrial(document, { each, fields }) {
  const result = learned(document);
  const rows = result?.recipe.locate(document, { onWarning() {} }) ?? [];
  const wanted = document.css(each);
  const holds = (outer, inner) => inner !== null && (inner === outer || holds(outer, inner.parent));
  const pairs = wanted.flatMap((node) => {
    const own = rows.filter((row) => holds(node, row.node) || holds(row.node, node));
    const isShared = own.length === 1 && wanted.filter((other) => holds(own[0].node, other)).length > 1;
    return own.length === 1 && !isShared ? [{ node, record: own[0].record }] : [];
  });
  const isListRight = pairs.length >= AGREEMENT * Math.max(wanted.length, rows.length);
  const names = Object.keys(result?.definition.fields ?? {});
  const missing = Object.entries(fields).filter(([, selector]) => {
    const labelled = pairs
      .map(({ node, record }) => ({
        record,
        text: (selector === '.' ? node : [selector].flat().flatMap((one) => node.css(one))[0])?.text,
      }))
      .filter(({ text }) => text);
    const share = (name) => mean(labelled.map(({ record, text }) => +isSameValue([record[name]].flat()[0], text)));
    return !names.some((name) => share(name) >= AGREEMENT);
  });
  return {
    isListRight,
    isRight: isListRight && missing.length === 0,
    missing: missing.map(([name]) => name),
    names,
    meaningless: names.filter((name) => MEANINGLESS.test(name)),
    result,
  };
}

/** A number must be one that the text has. A title may be whole where the page cuts it short. */
function isSameValue(value, text) {
  if (typeof value === 'number') {
    const digits = (number) =>
      String(number)
        .replace(/[.,]00$/, '')
        .replace(/[.,](\d)0$/, '$1')
        .replace(/\D/g, '');
    return (squeezed(text).match(/\d(?:[\d.,']*\d)?/g) ?? []).some((number) => digits(number) === digits(value));
  }
  const start = /^(.+?)(?:\.\.\.|…)$/.exec(squeezed(text))?.[1];
  return start ? squeezed(value).startsWith(start) : squeezed(value) === squeezed(text);
}
