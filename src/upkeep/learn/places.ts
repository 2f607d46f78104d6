// Where on a page an example value is.
import { resolveUrl } from '../../base/url.ts';
import { oneLine } from '../../base/whitespace.ts';
import type { Document } from '../../dom/document.ts';
import { jsonLd } from '../../extractors/json-ld.ts';
import { patternsFor, type WordTest } from '../../infer/fields/patterns.ts';
import { urlOfAttribute } from '../../infer/images.ts';
import { type Outline, outlineOf, squeeze } from '../../infer/selectors/outline.ts';
import { cssIdentifier } from '../../infer/selectors/steps.ts';
import type { FieldDefinition } from '../../recipe/index.ts';
import { attributeName, attributeValue } from '../../tree/attributes.ts';
import { Kind, ROOT } from '../../tree/layout.ts';
import { readableText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';

export interface Place {
  /** An element, an attribute, or a text between elements. */
  node: number;
  /** What the field needs beside a selector. */
  keys: Pick<FieldDefinition, 'regex' | 'as' | 'take' | 'without'>;
  /** How much less a reader would expect this place to be meant than an element's whole text. */
  cost: number;
}

/** The values that were given for one field on one page. */
export interface Example {
  page: Document;
  name: string;
  values: string[];
  /** For each of the values. */
  places: Place[][];
}

const COSTS = {
  betweenElements: 0.5,
  ownText: 1.5,
  meta: 1.5,
  attribute: 2.5,
  partOfText: 2.5,
  partOfAttribute: 6,
  inScript: 8,
};
const MOST_OCCURRENCES = 300;
const MOST_PARTS = 60;
const LONGEST_TEXT_AROUND = 2000;

export function placesOf(page: Document, value: string, isTemplate?: WordTest): Place[] {
  const outline = outlineOf(page.tree);
  const places = [...inText(outline, value, isTemplate), ...inAttributes(page, value, isTemplate)];
  return places.length > 0 ? places : inScripts(page, value);
}

/** The texts between elements that are this value. Only a label leads to them. */
export function textPlacesOf(page: Document, value: string): Place[] {
  const outline = outlineOf(page.tree);
  const wanted = squeeze(value);
  const texts = offsetsOf(outline, wanted).map((at) => outline.textNodeAt(at));
  return texts
    .filter((id) => outline.text(id) === oneLine(value) && outline.length(page.tree.parent(id)) > wanted.length)
    .map((node) => ({ node, keys: {}, cost: COSTS.betweenElements }));
}

function offsetsOf({ letters }: Outline, wanted: string): number[] {
  const offsets: number[] = [];
  for (
    let at = letters.indexOf(wanted);
    at !== -1 && offsets.length < MOST_OCCURRENCES;
    at = letters.indexOf(wanted, at + wanted.length)
  )
    offsets.push(at);
  return offsets;
}

function inText(outline: Outline, value: string, isTemplate?: WordTest): Place[] {
  const wanted = squeeze(value);
  const whole: Place[] = [];
  const holders = new Set<number>();
  for (const at of offsetsOf(outline, wanted)) {
    const holder = outline.around([outline.textNodeAt(at), outline.textNodeAt(at + wanted.length - 1)]);
    if (outline.length(holder) > wanted.length) holders.add(holder);
    for (let id = holder; id !== ROOT && outline.length(id) === wanted.length; id = outline.tree.parent(id)) {
      if (outline.text(id) === oneLine(value))
        whole.push({ node: id, keys: value.includes('\n') ? { take: 'lines' } : {}, cost: 0 });
    }
  }
  const parts = [...holders]
    .filter((id) => id !== ROOT && outline.length(id) < wanted.length + LONGEST_TEXT_AROUND)
    .sort((one, other) => outline.length(one) - outline.length(other))
    .slice(0, MOST_PARTS);
  return [...whole, ...parts.flatMap((id) => inElement(outline, id, oneLine(value), isTemplate))];
}

/** The value is the element's own text beside that of its children, or a pattern cuts it out. */
function inElement(outline: Outline, element: number, value: string, isTemplate?: WordTest): Place[] {
  const children = outline.children(element).filter((id) => outline.length(id) > 0);
  const ownLength = children.reduce((rest, id) => rest - outline.length(id), outline.length(element));
  const isOwnText = ownLength === squeeze(value).length && !children.some((id) => outline.text(id).includes(value));
  const without = [...new Set(children.map((id) => cssIdentifier(outline.name(id))))].join(', ');
  const own =
    isOwnText && outline.text(element).includes(value)
      ? [{ node: element, keys: { without }, cost: COSTS.ownText }]
      : [];
  // Line breaks tell where a value ends.
  const lines = readableText(outline.tree, element);
  const hasLines = lines.includes('\n') && lines.includes(value);
  const cut = partOf(element, hasLines ? lines : outline.text(element), value, COSTS.partOfText, isTemplate);
  return [
    ...own,
    ...cut.map((place): Place => (hasLines ? { ...place, keys: { take: 'lines', ...place.keys } } : place)),
  ];
}

function partOf(node: number, text: string, value: string, cost: number, isTemplate?: WordTest): Place[] {
  // The rest of the element's text may be hidden.
  if (text === value) return [{ node, keys: {}, cost: 0 }];
  // A word in a long text is likelier to be there by chance.
  const chance = Math.min((text.length - value.length) / 40, 4);
  return patternsFor(text, value, isTemplate).map((pattern) => ({
    node,
    keys: { regex: pattern.text },
    cost: cost + pattern.cost + (pattern.cost === 0 ? chance / 4 : chance),
  }));
}

function inAttributes({ tree, baseUrl }: Document, value: string, isTemplate?: WordTest): Place[] {
  const places: Place[] = [];
  const isUrl = URL.canParse(value);
  for (let id = ROOT; id < tree.end(ROOT) && places.length < MOST_OCCURRENCES; id++) {
    if (tree.kind(id) !== Kind.Attribute) continue;
    const text = oneLine(attributeValue(tree, id));
    const isAddress =
      isUrl &&
      text !== value &&
      /href|src|url|poster/.test(attributeName(tree, id)) &&
      resolveUrl(urlOfAttribute(tree, id).trim(), baseUrl) === value;
    if (!isAddress && !text.includes(value)) continue;
    const isMeta = tree.tag(tree.parent(id)) === Tag.meta && attributeName(tree, id) === 'content';
    const node = isMeta ? tree.parent(id) : id;
    if (isAddress) places.push({ node, keys: { as: 'url' }, cost: COSTS.attribute });
    else if (text === value) places.push({ node, keys: {}, cost: isMeta ? COSTS.meta : COSTS.attribute });
    else places.push(...partOf(node, text, value, COSTS.partOfAttribute, isTemplate));
  }
  return places;
}

function inScripts(page: Document, value: string): Place[] {
  return page
    .css('script')
    .flatMap(({ index, textContent }) => partOf(index, oneLine(textContent), value, COSTS.inScript));
}

/** Every plain value in the page's JSON-LD, with the names that lead to it. */
export function jsonLdValues(page: Document): { names: string[]; value: unknown; type: unknown }[] {
  const found = [];
  const open = jsonLd(page).map((value): { names: string[]; value: unknown; type: unknown } => ({
    names: [],
    value,
    type: undefined,
  }));
  for (const entry of open) {
    const { names, value } = entry;
    if (typeof value !== 'object' || value === null) found.push(entry);
    else if (Array.isArray(value)) for (const item of value) open.push({ ...entry, value: item });
    else if (names.length < 12) {
      const type = '@type' in value ? value['@type'] : undefined;
      for (const [name, inner] of Object.entries(value)) open.push({ names: [...names, name], value: inner, type });
    }
  }
  return found;
}

/** JSONPaths that may give a value, shortest first. */
export function jsonLdPaths(page: Document, wanted: string): FieldDefinition[] {
  const step = (name: string) => (/^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`);
  const anywhere = (name: string) => `..${step(name).replace(/^\./, '')}`;
  return jsonLdValues(page)
    .filter(({ value }) => String(value) === wanted)
    .slice(0, 3)
    .flatMap(({ names, value, type }) => {
      const [last, owner] = [names.at(-1) as string, names.at(-2)];
      const paths = [`$${names.map(step).join('')}`];
      if (owner && owner !== '@graph')
        paths.push(`$${anywhere(owner)}${step(last)}`, `$${anywhere(owner)}[*]${step(last)}`);
      if (typeof type === 'string') paths.push(`$..[?@["@type"]==${JSON.stringify(type)}]${step(last)}`);
      paths.push(`$${anywhere(last)}`, `$${anywhere(last)}[*]`);
      // An example is text, and a pattern makes text of a number.
      return paths.map((jsonld) => (typeof value === 'string' ? { jsonld } : { jsonld, regex: '.+' }));
    });
}
