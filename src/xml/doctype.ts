// What a DOCTYPE declares within itself. Nothing that it points to is ever read.
import { InputError, LimitError } from '../base/errors.ts';

export interface Doctype {
  /** The offset after its ">". */
  stop: number;
  /** `null` for an entity whose text is in another file. */
  entities: Map<string, string | null>;
  idAttributes: [element: string, attribute: string][];
}

const PIECE = /<!--.*?(?:-->|$)|<\?.*?(?:\?>|$)|"[^"]*"|'[^']*'|[<>]/gs;
const ENTITY = /<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')?/y;
const ATTRIBUTE_LIST = /<!ATTLIST\s+(\S+)([^>]*)/y;
const REFERENCE = /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)|&([^\s&;<#]+);/gs;
const PREDEFINED = /^(?:amp|lt|gt|quot|apos)$/;
const DEEPEST_ENTITY = 32;
/** Entities may add this many characters to a document, and as many again as it has. */
const FREE_EXPANSION = 2 ** 20;

/** The DOCTYPE that starts at `start`, or `undefined` if it never ends. */
export function readDoctype(text: string, start: number): Doctype | undefined {
  const entities: Doctype['entities'] = new Map();
  const idAttributes: Doctype['idAttributes'] = [];
  let depth = 0;
  PIECE.lastIndex = start;
  for (let piece = PIECE.exec(text); piece !== null; piece = PIECE.exec(text)) {
    if (piece[0] === '>' && --depth === 0) return { stop: PIECE.lastIndex, entities, idAttributes };
    if (piece[0] !== '<') continue;
    // Declarations do not nest, and each would otherwise be read to the same distant end.
    if (++depth > 2) return undefined;
    ENTITY.lastIndex = ATTRIBUTE_LIST.lastIndex = piece.index;
    const [, name, double, single] = ENTITY.exec(text) ?? [];
    if (name && !entities.has(name) && !PREDEFINED.test(name)) entities.set(name, double ?? single ?? null);
    const [, element, list] = ATTRIBUTE_LIST.exec(text) ?? [];
    const id = list && /\s(\S+)\s+ID\s/.exec(list)?.[1];
    if (id) idAttributes.push([element, id]);
  }
  return undefined;
}

/** The text after a DOCTYPE, with the entities that it declares written out. */
export function expandEntities(body: string, entities: Doctype['entities']): string {
  const expanded = new Map<string, string>();
  let allowance = FREE_EXPANSION + body.length;

  const expand = (text: string, depth: number): string =>
    text.replace(REFERENCE, (whole, name: string | undefined) => {
      const value = name === undefined ? undefined : entities.get(name);
      if (name === undefined || value === undefined) return whole;
      if (value === null) throw new InputError(`the XML uses the external entity ${whole}, which is never read`);
      if (depth === DEEPEST_ENTITY)
        throw new LimitError(`the XML's entity ${whole} contains itself, or nests too deep`);
      const result = expanded.get(name) ?? expand(safeInAttribute(value), depth + 1);
      expanded.set(name, result);
      allowance -= result.length;
      if (allowance < 0) throw new LimitError("the XML's entities add more than 1 MiB and its own length again");
      return result;
    });
  return expand(body, 0);
}

/** A quote in an entity's text must not end the attribute that uses it. One with markup cannot stand there. */
function safeInAttribute(value: string): string {
  return value.includes('<') ? value : value.replaceAll('"', '&quot;').replaceAll("'", '&apos;');
}
