import { isXPath } from '../../query/index.ts';
import type { FieldDefinition } from '../../recipe/index.ts';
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

/** YAML with a field on each line. */
export function recipeText({ each, fields }: Draft): string {
  const written = (field: DraftField) => {
    if (typeof field === 'string') return yamlString(field);
    const keys = Object.entries(field).map(
      ([key, value]) => `${key}: ${typeof value === 'string' ? yamlString(value) : value}`,
    );
    return `{ ${keys.join(', ')} }`;
  };
  const lines = Object.entries(fields).map(([name, field]) => `  ${yamlString(name)}: ${written(field)}\n`);
  return `${each === undefined ? '' : `each: ${yamlString(each)}\n`}fields:\n${lines.join('')}`;
}
