// One view of a page's schema.org data, whether it is written as JSON-LD or as microdata.
import { oneLine } from '../base/whitespace.ts';
import type { Node } from '../dom/node.ts';
import { type JsonObject, type JsonValue, jsonLd } from './json-ld.ts';
import { type MicrodataItem, type MicrodataValue, microdata } from './microdata.ts';

const DEEPEST = 8;

/** An object and the property of another under which it stands, if it does. */
export interface Thing {
  value: JsonObject;
  /** Its types, with spaces between, and without `https://schema.org/`. */
  type: string;
  /** The properties on the way down to it, each after a dot. */
  path: string;
}

export function listOf(value: JsonValue | undefined): JsonValue[] {
  return value === undefined || value === null ? [] : Array.isArray(value) ? value : [value];
}

export function objectsOf(value: JsonValue | undefined): JsonObject[] {
  return listOf(value).filter(
    (item): item is JsonObject => typeof item === 'object' && item !== null && !Array.isArray(item),
  );
}

/** The first text of a property. Of an object, that is its name. */
export function textOf(value: JsonValue | undefined): string | null {
  for (const item of listOf(value)) {
    const inner = typeof item === 'object' ? objectsOf(item).map((object) => object.name ?? object['@value'])[0] : item;
    const [own] = listOf(inner);
    const text = typeof own === 'string' || typeof own === 'number' ? oneLine(String(own)) : '';
    if (text !== '') return text;
  }
  return null;
}

/** All objects, each before those within it. */
function thingsIn(value: JsonValue | undefined, path: string, depth: number, things: Thing[]): Thing[] {
  for (const object of depth < DEEPEST ? objectsOf(value) : []) {
    const type = listOf(object['@type']).map((name) =>
      typeof name === 'string' ? name.slice(name.lastIndexOf('/') + 1) : '',
    );
    things.push({ value: object, type: type.join(' '), path });
    for (const key in object) {
      if (typeof object[key] === 'object')
        thingsIn(object[key], key === '@graph' ? path : `${path}.${key}`, depth + 1, things);
    }
  }
  return things;
}

export function jsonLdThings(node: Node): Thing[] {
  return thingsIn(jsonLd(node), '', 0, []);
}

export function microdataThings(node: Node): Thing[] {
  return thingsIn(
    microdata(node).map((item) => asJson(item, 0)),
    '',
    0,
    [],
  );
}

function asJson(value: MicrodataValue, depth: number): JsonValue {
  if (typeof value === 'string') return value;
  if (!('properties' in value) || depth === DEEPEST) return null;
  const { type, properties, value: own }: MicrodataItem = value;
  const entries = Object.entries(properties).map(([name, values]) => [
    name,
    [values].flat().map((one) => asJson(one, depth + 1)),
  ]);
  return { '@type': type ?? null, '@value': own ?? null, ...Object.fromEntries(entries) };
}

/** Finds the full object for one that has only an `@id`. */
export type Resolve = (object: JsonObject) => JsonObject;

export function resolverOf(things: Thing[]): Resolve {
  const described = things.filter(({ value }) => value['@id'] !== undefined && Object.keys(value).length > 1);
  const sizeOf = ({ value }: Thing) => Object.keys(value).length;
  const byId = new Map(described.sort((a, b) => sizeOf(a) - sizeOf(b)).map(({ value }) => [value['@id'], value]));
  return (object) => (Object.keys(object).every((key) => key[0] === '@') && byId.get(object['@id'])) || object;
}
