import type { Document } from '../../dom/document.ts';
import { isXPath } from '../../query/index.ts';
import { compile, type FieldDefinition } from '../../recipe/index.ts';
import { RunawayError } from '../../recipe/problems.ts';
import { yamlString } from '../yaml-text.ts';

export type DraftField = string | FieldDefinition;

/** A recipe as learning makes it. */
export interface Draft {
  each?: string;
  fields: Record<string, DraftField>;
}

export function fieldOf(selector: string, keys: FieldDefinition): DraftField {
  return Object.keys(keys).length === 0 ? selector : { [isXPath(selector) ? 'xpath' : 'css']: selector, ...keys };
}

/** The values that a field gives on a page, in all records, as texts that are not empty. */
export function valuesOn(page: Document, field: DraftField, each?: string): string[] {
  const recipe = compile({ ...(each !== undefined && { each }), fields: { field } });
  try {
    const values = recipe.extract(page, { onWarning() {} }).flatMap((record) => record.field as unknown);
    return values.flatMap((value) => (value === null || value === '' ? [] : String(value)));
  } catch (error) {
    // A rule that is too slow on some page is no candidate.
    if (error instanceof RunawayError) return [];
    throw error;
  }
}

function written(value: unknown): string {
  if (typeof value === 'string') return yamlString(value);
  if (Array.isArray(value)) return `[${value.map(written).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${key}: ${written(inner)}`)
    .join(', ')} }`;
}

/** YAML with a field on each line. */
export function recipeText({ each, fields }: Draft): string {
  const lines = Object.entries(fields).map(([name, field]) => `  ${yamlString(name)}: ${written(field)}\n`);
  return `${each === undefined ? '' : `each: ${yamlString(each)}\n`}fields:\n${lines.join('')}`;
}
