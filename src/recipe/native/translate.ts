import { knownLocale } from '../../base/locales.ts';
import { Kind } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { Unreadable, type ValueContext, type ValueType, type Vocabulary } from '../extension.ts';
import type { PageReader } from '../page.ts';
import type { Choice, FieldPlan, Hit, Plan, RecordPlan } from '../plan.ts';
import {
  TAKES,
  type Take,
  takeDate,
  takeDigitsApart,
  takeFile,
  takeGroupsApart,
  takeTarget,
  takeVerbatim,
} from '../take.ts';
import { file } from '../values/file.ts';
import { choicesOfKeys, ruleKeys, type Surroundings, translateChoices } from './choices.ts';
import { translateCrawl } from './crawl.ts';
import type { Entry } from './entry.ts';
import { among } from './entry.ts';
import { fieldKeyHint, recipeKeyHint, typeHint } from './hints.ts';

const VERSION = 1;
export const RECIPE_KEYS = ['fields', 'each', 'key', 'locale', 'crawl', 'version', '$schema'];
export const FIELD_KEYS = ['all', 'fields', 'as', 'locale', 'default', 'required'];

export function translateNative(recipe: Entry, vocabulary: Vocabulary): Plan {
  const what = 'a recipe: "fields:", and under it a name and a selector on each line';
  const version = recipe.entries(what).get('version');
  if (version && version.value !== VERSION) {
    version.fail(`this tagsift reads recipes of version ${VERSION}`, { hint: 'upgrade tagsift, or mend the version' });
  }
  const keys = recipe.entries(what, RECIPE_KEYS, recipeKeyHint);
  const around = { ...vocabulary, inNode: true, locale: localeOf(keys.get('locale')) };
  const section = keys.get('crawl');
  // Where a crawl has fields for particular pages, the others need not give records.
  const onlyPages = section?.isMap && section.entries('').has('pages') && !keys.has('fields') && !keys.has('each');
  const records = onlyPages ? { fields: [] } : translateRecords(recipe, keys, around);
  const crawl =
    section && translateCrawl(section, records, around, (owner, own) => translateRecords(owner, own, around));
  const keyEntry = keys.get('key');
  const key = keyEntry && translateKey(keyEntry, [records, ...(crawl?.pages ?? [])]);
  return { syntax: 'native', ...records, columns: records.fields.map(({ name }) => name), key, crawl };
}

/** The `each` and `fields` among the keys of `owner`. */
export function translateRecords(owner: Entry, keys: Map<string, Entry>, around: Surroundings): RecordPlan {
  const eachEntry = keys.get('each');
  const each = eachEntry && translateChoices(eachEntry, around);
  const fields = keys.get('fields') ?? owner.fail('"fields" is missing', { hint: 'add fields: { title: h1 }, say' });
  return { each, fields: translateFields(fields, each ? within(each, around) : around) };
}

function within(choices: Choice[], around: Surroundings): Surroundings {
  return { ...around, inNode: choices.every(({ rule }) => rule.yieldsNodes) };
}

function translateFields(fields: Entry, around: Surroundings): FieldPlan[] {
  const entries = [...fields.entries('fields: a name and a selector on each line, indented')];
  if (entries.length === 0) fields.fail('there are no fields');
  return entries.map(([name, entry]) => translateField(name, entry, around));
}

function translateField(name: string, entry: Entry, outer: Surroundings): FieldPlan {
  if (!entry.isMap) return { name, choices: translateChoices(entry, outer), all: false };
  const keys = entry.entries('a field', [...ruleKeys(outer), ...FIELD_KEYS], fieldKeyHint);
  const around = { ...outer, locale: localeOf(keys.get('locale')) ?? outer.locale };
  const nested = keys.get('fields');
  for (const key of nested ? ['as', 'take', 'without'] : []) {
    keys.get(key)?.fail(`"${key}" does not apply to a field with fields`, { offset: 'key', hint: 'move it into them' });
  }
  // With no rule, `fields` only groups values.
  if (nested && !ruleKeys(outer).some((key) => keys.has(key))) keys.set(...ownScope(entry, outer));
  const typeName = keys.get('as')?.oneOf([...around.types.keys()], typeHint);
  const readsText = [...around.parsers.values()].some(({ name, reads = 'text' }) => reads === 'text' && keys.has(name));
  const choices = choicesOfKeys(entry, keys, around, usualTake(typeName, readsText));
  const type = typeName === undefined ? undefined : (around.types.get(typeName) as ValueType);
  const { locale } = around;
  const isData = choices.every(({ label }) => /^(?:jsonld|variable|path|script):|, path:/.test(label));
  return {
    name,
    choices,
    all: keys.get('all')?.boolean() ?? false,
    fields: nested && translateFields(nested, within(choices, around)),
    convert: type && ((raw, page, hit) => readAs(type, raw, { locale, isData: isData || isUnseen(hit, page), page })),
    isConvertSettled: (raw, page) => type?.isSettled?.(raw, { locale, isData, page }) ?? false,
    default: defaultOf(keys.get('default')),
    required: keys.get('required')?.boolean(),
    isFile: type === file,
  };
}

function usualTake(type: string | undefined, readsText: boolean): Take {
  if (type === 'json') return takeVerbatim;
  if (type === 'number' || type === 'integer') return readsText ? takeDigitsApart : takeGroupsApart;
  if (type === 'date' && !readsText) return takeDate;
  if (type === 'file' && !readsText) return takeFile;
  return type === 'url' && !readsText ? takeTarget : TAKES.text;
}

/** Whether a hit is an attribute or a `<meta>`, which are mostly written for machines. */
function isUnseen(hit: Hit, page: PageReader): boolean {
  return typeof hit === 'number' && (page.tree.kind(hit) === Kind.Attribute || page.tree.htmlTag(hit) === Tag.meta);
}

function readAs(type: ValueType, raw: unknown, context: ValueContext): unknown {
  const value = type.read(raw, context);
  if (value === undefined) throw new Unreadable(`cannot be read as ${type.name}`);
  return value;
}

function defaultOf(entry: Entry | undefined): unknown {
  try {
    JSON.stringify(entry?.value);
  } catch {
    entry?.fail('a default must be a value that JSON can hold');
  }
  return entry?.value;
}

function ownScope(entry: Entry, { inNode }: Surroundings): [string, Entry] {
  return inNode ? ['xpath', entry.as('.')] : ['path', entry.as('$')];
}

function localeOf(entry: Entry | undefined): string | undefined {
  if (entry === undefined) return undefined;
  const tag = entry.string('a locale, such as de or en-GB');
  const hint = 'write a language tag, such as de or en-GB';
  return knownLocale(tag) ?? entry.fail(`"${tag}" is no known locale`, { hint });
}

/** The names in `key`. They may be fields of any kind of page, as a crawl joins those into one record. */
function translateKey(entry: Entry, kinds: readonly RecordPlan[]): string[] {
  const known = [...new Set(kinds.flatMap(({ fields }) => fields.map(({ name }) => name)))];
  const names = entry.items().map((item) => {
    // YAML reads a name such as 2024 as a number.
    const name = typeof item.value === 'number' ? String(item.value) : item.string('the name of a field');
    return known.includes(name) ? name : item.fail(`the key "${name}" is not a field`, { hint: among(name, known) });
  });
  return [...new Set(names)];
}
