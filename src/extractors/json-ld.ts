import { DEEPEST_JSON, isTooDeep } from '../base/json.ts';
import { decodeWholeReferences } from '../base/references.ts';
import type { Node } from '../dom/node.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Tag } from '../tree/tags.ts';
import { textContent } from '../tree/text-content.ts';
import { jsonValuesIn } from './json-repair.ts';
import { checkNode, elementsIn, type ProblemHandler, problemAt } from './scope.ts';

export type JsonValue = string | number | boolean | null | JsonValue[] | JsonObject;
export interface JsonObject {
  [key: string]: JsonValue;
}

const END_TAG = /<\/[a-z]\w*>/i;
const TYPE = new AttributeKey('type');
const JSON_LD_TYPE = /^\s*application\/ld\+json\s*(?:;|$)/i;

/**
 * The objects in the JSON-LD blocks of a page or node, in order; a block that is a list gives its items.
 * A broken block is mended if it has one reading, and otherwise left out and told to `onProblem`.
 */
export function jsonLd(node: Node, onProblem?: ProblemHandler): JsonObject[] {
  checkNode(node, 'jsonLd');
  const { tree } = node;
  return elementsIn(node, Tag.script).flatMap((script) => {
    if (!JSON_LD_TYPE.test(getAttribute(tree, script, TYPE) ?? '')) return [];
    try {
      return objectsIn(textContent(tree, script));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      onProblem?.(problemAt(node, script, `a JSON-LD block cannot be read: ${error.message}`));
      return [];
    }
  });
}

function objectsIn(block: string): JsonObject[] {
  const values = jsonValuesIn(block).flat(2);
  const objects = values.filter(isObject);
  if (objects.length === 0 && values.some(Boolean)) throw new SyntaxError('it holds no object');
  if (objects.some(isTooDeep)) throw new SyntaxError(`it nests more than ${DEEPEST_JSON} levels`);
  if (block.includes('&') || block.includes('\\u0026')) objects.forEach(decodeStrings);
  return objects;
}

/** Templates escape JSON-LD's strings as they do any text. A string that is markup keeps the references that it needs. */
function decodeStrings(holder: JsonObject): void {
  for (const key of Object.keys(holder)) {
    const value = holder[key];
    if (typeof value === 'object' && value !== null) decodeStrings(value as JsonObject);
    else if (typeof value === 'string' && value.includes('&') && !END_TAG.test(value)) {
      holder[key] = decodeWholeReferences(value);
    }
  }
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
