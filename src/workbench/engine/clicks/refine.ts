// Further clicks, which widen or narrow what a field or the records match.
import { UsageError } from '../../../base/errors.ts';
import type { Node } from '../../../dom/node.ts';
import { type GeneratedSelector, type SelectorOptions, selectorFor } from '../../../infer/selectors/index.ts';
import { compileQuery, isXPath } from '../../../query/index.ts';
import { ROOT } from '../../../tree/layout.ts';
import { suggestField } from '../../../upkeep/suggest-field.ts';
import { counted, type Edit } from '../../protocol.ts';
import { isData, type RecipeText } from '../recipe-text.ts';
import { shownElement } from '../workspace.ts';
import { fieldDefinition, withoutField, withSelector, withSelectorFirst } from './fields.ts';
import { recordOf, type Scene } from './scene.ts';

const MOST_ATTEMPTS = 3;
const POSITION = /:(?:nth|first|last)-|\[\d+\]|position\(\)|\+/;

export function include(scene: Scene, field: string): Edit {
  const { records, each } = scene;
  const matches = scene.matchesOf(field);
  const node = likeMatches(scene.node, matches);
  if (each === undefined || recordOf(node, records)) return includeValue(scene, field, node, matches);

  // The new record lies as far above its value as the others do.
  const modelRecord = matches[0] && recordOf(matches[0], records);
  const height = modelRecord ? ancestorsOf(matches[0]).indexOf(modelRecord) : 0;
  const ancestors = ancestorsOf(node);
  const isApart = (one: Node | undefined) => one && !records.some((record) => recordOf(record, [one]));
  const record = [ancestors.find(({ name }) => name === records[0]?.name), ancestors[height]].find(isApart);
  const found = record && widened(each, records, record);
  if (!found) throw new UsageError('no selector matches both this and your rows');
  const recipe = withSelector(scene.recipe, ['each'], found.selector);
  // The new record may be built differently, and need the field's selector widened too.
  const value = selectorFor([...matches, node], { each: found.selector, name: field });
  const own = selectorFor(node, { each: found.selector, name: field });
  const edited = firstThatReads(
    scene,
    field,
    [...matches, node],
    [
      recipe,
      value && withSelector(recipe, ['fields', field], value.selector),
      own && withSelectorFirst(recipe, field, own.selector),
    ],
  );
  return { text: edited.text, field, message: `There are now ${counted(scene.outcome(edited).rows, 'row')}.` };
}

function includeValue(scene: Scene, field: string, node: Node, matches: Node[]): Edit {
  const { recipe, each, records } = scene;
  const definition = recipe.fields[field];
  const path = ['fields', field];
  const isList = isData(definition) && definition.all === true;
  const rivals = isList ? [] : matches.filter((match) => recordOf(match, records) === recordOf(node, records));
  // A row has one price, so a second one is meant in the place of the first.
  const replaces = isData(definition) && definition.as === 'number';
  const becomesList = rivals.length > 0 && !replaces;
  const options = { each, name: field };
  const own = selectorFor(node, options);
  const nodes = [
    ...(replaces && rivals.length > 0 ? withoutRowsOf(own?.matches ?? [node], matches, records) : matches),
    node,
  ];
  const found =
    selectorFor(nodes, { ...options, all: isList || becomesList }) ?? selectorFor(nodes, { ...options, all: true });
  let widened = found && withSelector(recipe, path, found.selector);
  if (found && becomesList)
    widened = isData(definition)
      ? (widened?.set([...path, 'all'], true) ?? null)
      : recipe.set(path, fieldDefinition(found.selector, { all: true }));
  const edited = firstThatReads(scene, field, nodes, [widened, own && withSelectorFirst(recipe, field, own.selector)]);
  const extent =
    each === undefined ? counted(nodes.length, 'value') : `a value in ${scene.outcome(edited).share(field)}`;
  return { text: edited.text, field, message: `“${field}” now has ${extent}${becomesList ? ', as a list' : ''}.` };
}

const withoutRowsOf = (newcomers: Node[], matches: Node[], records: Node[]) =>
  matches.filter((match) => !newcomers.some((one) => recordOf(one, records) === recordOf(match, records)));

function firstThatReads(scene: Scene, field: string, nodes: Node[], recipes: (RecipeText | null)[]): RecipeText {
  const found = recipes.find((recipe) => {
    const matches = new Set(recipe && scene.outcome(recipe).matchesOf(field));
    return nodes.every((node) => matches.has(node));
  });
  if (found) return found;
  throw new UsageError(
    `no selector matches both this and the rest of "${field}"; press Escape, and click it for a column of its own`,
  );
}

export function excludeValue(scene: Scene, field: string): Edit {
  const { node, recipe, records, each } = scene;
  const matches = scene.matchesOf(field);
  const match = matches.findLast((one) => recordOf(node, [shownElement(one)])) ?? node;
  if (matches.every((one) => one === match)) {
    return { text: withoutField(recipe, field).text, message: `Removed “${field}”, as that was its only value.` };
  }
  const record = recordOf(node, records);
  const definition = recipe.fields[field];
  const isList = isData(definition) && definition.all === true;
  const found = narrowed(matches, match, { each, name: field, all: isList });
  if (!found) {
    const offers: Edit['offers'] = record && [{ label: 'Leave out its row', intent: 'exclude-record' }];
    return { text: recipe.text, field, message: `Nothing sets this value apart from the rest of “${field}”.`, offers };
  }
  const edited = withSelector(recipe, ['fields', field], found.selector);
  const left = new Set(scene.outcome(edited).matchesOf(field));
  if (left.has(match)) throw new UsageError(`a fallback of "${field}" still reads this; remove it in the editor`);
  const message = `Left out ${counted(matches.filter((one) => !left.has(one)).length, 'value')} of “${field}”.`;
  return {
    text: edited.text,
    field,
    message,
    offers: record && [{ label: 'The whole row', intent: 'exclude-record' }],
  };
}

export function excludeRecord(scene: Scene, field: string | undefined): Edit {
  const { node, each, records } = scene;
  const record = recordOf(node, records);
  if (each === undefined || !record) throw new UsageError('this lies in no row; click a value in the row');
  if (records.length === 1) throw new UsageError('this is the only row; press Undo, or start a new recipe');
  const { selector } = narrowed(records, record, { all: true }) ?? subtracted(each, records, record);
  const edited = withSelector(scene.recipe, ['each'], selector);
  const { rows } = scene.outcome(edited);
  const goesByPlace = POSITION.test(selector) && !POSITION.test(each);
  const caution = goesByPlace ? ' Only its place sets it apart, so the row in that place goes on every page.' : '';
  return {
    text: edited.text,
    field,
    message: `Left out ${counted(records.length - rows, 'row')}; ${rows} remain.${caution}`,
  };
}

/** A selector without this match. It may drop others of its kind too, such as all adverts, but adds none. */
function narrowed(matches: Node[], unwanted: Node, options: SelectorOptions): GeneratedSelector | null {
  const kept = new Set(matches.filter((match) => match !== unwanted));
  const marks = (node: Node) => shownElement(node).attr('class');
  const unlike = [...kept].filter((match) => marks(match) !== marks(unwanted));
  const find = (wanted: Node[]) => selectorWithin(kept, wanted, { ...options, exclude: [unwanted] });
  return (unlike.length > kept.size / 2 && find(unlike)) || find([...kept]);
}

/** The records' selector as it is, less one for this record. */
function subtracted(each: string, records: Node[], record: Node): GeneratedSelector {
  const own = selectorFor(record, { all: true, exclude: records.filter((other) => other !== record) });
  if (!own || isXPath(each) || isXPath(own.selector))
    throw new UsageError('no selector sets this row apart from the others');
  const selector = `${each.includes(',') ? `:is(${each})` : each}:not(${own.selector})`;
  return { selector, matches: record.document.css(selector) };
}

/** A selector with this record too, and with its like if they are of a new kind. */
function widened(each: string, records: Node[], record: Node): GeneratedSelector | null {
  const known = new Set(records);
  const kind = selectorFor(record, { all: true });
  const added = kind?.matches.some((match) => known.has(match)) ? selectorFor(record) : kind;
  if (!added) return null;
  const matches = [...records, ...added.matches];
  const found = selectorWithin(new Set(matches), matches, { all: true });
  if (found || isXPath(each) !== isXPath(added.selector)) return found;
  const selector = [each, added.selector].join(isXPath(each) ? ' | ' : ', ');
  return { selector, matches: record.document.nodesAt(compileQuery(selector).select(record.tree, ROOT)) };
}

/** A selector for the wanted nodes that matches only allowed ones, so that what earlier clicks left out stays out. */
function selectorWithin(allowed: Set<Node>, wanted: Node[], options: SelectorOptions): GeneratedSelector | null {
  let exclude = options.exclude ?? [];
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const found = selectorFor(wanted, { ...options, exclude });
    const strangers = found?.matches.filter((match) => !allowed.has(match)) ?? [];
    if (strangers.length === 0) return found;
    exclude = [...exclude, ...strangers];
  }
  return null;
}

/** The part of the clicked element that corresponds to what the field reads, such as its `href`. */
function likeMatches(node: Node, [model]: Node[]): Node {
  if (model?.type === 'attribute') {
    const attributes = ancestorsOf(node).flatMap((one) => one.xpath('@*'));
    return attributes.find(({ name }) => name === model.name) ?? suggestField(node).node;
  }
  return ancestorsOf(node).find((one) => one.name === model?.name && one.text === node.text) ?? node;
}

/** From the element itself outwards. */
const ancestorsOf = (node: Node) => shownElement(node).xpath('ancestor-or-self::*').reverse();
