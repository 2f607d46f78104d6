// One trial: write a recipe for a page, change the page, and see what watch and repair make of it.
import { isDeepStrictEqual } from 'node:util';
import * as current from '../../dist/index.js';
import { MARK, MutablePage, seeded, unmarked } from './mutations.js';

const { comparePages, compile, parse, repair, take } = current;
const KINDS = ['renameClasses', 'addWrappers', 'swapTags', 'reorderSiblings'];
const QUIET = { onWarning() {} };

/** A selector as a browser's "copy selector" writes it. */
export function copiedSelector(node) {
  const steps = [];
  for (let step = node; step.name !== 'body' && step.parent; step = step.parent) {
    steps.unshift(`${step.name.replace(':', '\\:')}:nth-child(${step.parent.children.indexOf(step) + 1})`);
  }
  return ['body', ...steps].join(' > ');
}

/** Up to four texts of the page, each the only one of its tag and class, as a title or a price is. */
function pageRecipe(page, { selectorFor }, random) {
  const kinds = new Map();
  for (const node of page.css('body *')) {
    const kind = `${node.name}.${node.attr('class')}`;
    kinds.set(kind, kinds.has(kind) ? null : node);
  }
  const hasOwnText = (node) =>
    node?.childNodes.some((child) => child.type === 'text' && /[\p{L}\d]{2}/u.test(child.text));
  const fit = [...kinds.values()].filter(
    (node) =>
      hasOwnText(node) &&
      node.text.length < 200 &&
      !node.closest('script, style, noscript, svg, select, textarea, iframe, title'),
  );
  const nodes = random.shuffled(fit).slice(0, 4);
  const apart = nodes.filter((node) => !nodes.some((other) => other !== node && node.css('*').includes(other)));
  const fields = apart.map((node, index) => [
    `field${index}`,
    random.next() < 0.3 ? copiedSelector(node) : selectorFor(node).selector,
  ]);
  return fields.length > 0 ? { fields: Object.fromEntries(fields) } : undefined;
}

/** The page's main list, with up to four texts that most records have. */
function listRecipe(page, { learn, LearnError }) {
  try {
    const { definition, records } = learn(page);
    const isUsual = (name) => records.filter((record) => record[name]).length >= 0.8 * records.length;
    const fields = Object.entries(definition.fields).filter(
      ([name, field]) => typeof field === 'string' && !/::attr|@/.test(field) && isUsual(name),
    );
    return fields.length > 0 ? { each: definition.each, fields: Object.fromEntries(fields.slice(0, 4)) } : undefined;
  } catch (error) {
    if (error instanceof LearnError) return undefined;
    throw error;
  }
}

/** What the recipe should give on the changed page: for each field, the texts of the elements that it used to read. */
function rightValues(origins, definition, marked) {
  const elements = new Map(
    parse(marked)
      .css(`[${MARK}]`)
      .map((node) => [node.attr(MARK), node]),
  );
  const kept = origins.filter(({ record }) => !definition.each || elements.has(record));
  kept.sort((one, other) =>
    definition.each ? elements.get(one.record).source.start - elements.get(other.record).source.start : 0,
  );
  const column = (name) =>
    kept.map(({ fields }) => (elements.has(fields[name]) ? take(elements.get(fields[name])) : null) || null);
  return Object.fromEntries(Object.keys(definition.fields).map((name) => [name, column(name)]));
}

/** The fields that a recipe reads otherwise than `right` has them, which is a column of values for each. */
function wrongIn(recipe, page, right) {
  const records = recipe.extract(page, QUIET);
  const columnOf = (name) => records.map((record) => record[name] || null);
  return Object.keys(right).filter((name) => !isDeepStrictEqual(columnOf(name), right[name]));
}

/** What repair makes of each field that has broken or left the page. */
export function outcomesOf(recipe, { before, after }, right) {
  const broken = wrongIn(recipe, after, right);
  const mended = repair(recipe, { before, after });
  const stillWrong = wrongIn(mended.recipe, after, right);
  const entryOf = (name) => mended.fields.find(({ field }) => field === name);
  return Object.keys(right).flatMap((name) => {
    const isGone = right[name].every((value) => value === null);
    const entry = entryOf(name) ?? entryOf('each');
    const isWrong = stillWrong.includes(name);
    if (!isGone && !broken.includes(name) && !isWrong) return [];
    const outcome = isWrong && entry?.selector ? 'wrong' : isGone ? 'gone' : isWrong ? 'left' : 'restored';
    return { name, outcome, isGone, right: right[name], entry };
  });
}

/**
 * Gives the outcome for each field, and watch's verdicts. Nothing if the page has no such recipe.
 * `writer` is the version of the library that writes the recipe.
 */
export function trial(bytes, seed, isList, writer = current) {
  const random = seeded(seed);
  // Broken markup is first brought into a form that reads back as it was written.
  const html = unmarked(new MutablePage(parse(bytes).sourceText, random).marked);
  const [data, layout] = [new MutablePage(html, random), new MutablePage(html, random)];
  const marked = data.marked;
  const before = parse(unmarked(marked));
  const definition = (isList ? listRecipe : pageRecipe)(writer.parse(unmarked(marked)), writer, random);
  if (definition === undefined) return undefined;
  const recipe = compile(definition);
  const origins = recipe.explain(parse(marked), QUIET).map(({ node, values }) => ({
    record: node.attr(MARK),
    fields: Object.fromEntries(values.map((value) => [value.field, value.node?.attr(MARK)])),
  }));
  const names = Object.keys(definition.fields);
  const numbersOf = (name) => origins.flatMap(({ fields }) => fields[name] ?? []);
  const changeData = (page, share) => {
    page.changeValues(names.filter(() => random.next() < share).flatMap(numbersOf));
    if (isList) page.changeRecords(origins);
  };

  changeData(data, 1);
  const fresh = parse(unmarked(data.marked));
  // New text can break a selector that leans on a label, and then an alarm is right.
  const isDataOnly = wrongIn(recipe, fresh, rightValues(origins, definition, data.marked)).length === 0;
  const dataVerdict = isDataOnly ? comparePages(recipe, { before, after: fresh }) : undefined;

  changeData(layout, random.pick([0.5, 1]));
  const removed = names.length > 1 && random.next() < 0.2 ? random.pick(names) : undefined;
  if (removed) layout.remove(numbersOf(removed));
  const kinds = random.shuffled(KINDS).slice(0, random.pick([2, 3, 4]));
  for (const kind of kinds) layout[kind]();
  const after = parse(unmarked(layout.marked));
  const right = rightValues(origins, definition, layout.marked);
  const fields = outcomesOf(recipe, { before, after }, right);
  const isBroken = wrongIn(recipe, after, right).length > 0;
  const layoutVerdict = comparePages(recipe, { before, after });
  return { definition, kinds, fields, isBroken, layoutVerdict, dataVerdict, before, after };
}
