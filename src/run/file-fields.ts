// Where in a recipe's records the values of `as: file` stand.
import { type FieldPlan, type Fields, setField } from '../recipe/plan.ts';
import type { Recipe } from '../recipe/recipe.ts';

/** For each such field, of any kind of page, the names that lead to it. */
export type FileFields = string[][];

export function fileFieldsOf({ plan }: Recipe<unknown>): FileFields {
  const paths = [plan, ...(plan.crawl?.pages ?? [])].flatMap(({ fields }) => pathsIn(fields));
  return [...new Map(paths.map((path) => [JSON.stringify(path), path])).values()];
}

function pathsIn(fields: FieldPlan[]): FileFields {
  return fields.flatMap(({ name, isFile, fields: nested = [] }) =>
    isFile ? [[name]] : pathsIn(nested).map((path) => [name, ...path]),
  );
}

/** A copy of the record in which `replace` has been applied to the texts of these fields. */
export function mapFiles(record: Fields, fields: FileFields, replace: (value: string) => string | null): Fields {
  const mapped = (value: unknown, path: string[]): unknown => {
    if (Array.isArray(value)) return value.map((item) => mapped(item, path));
    if (path.length === 0) return typeof value === 'string' ? replace(value) : value;
    const [name, ...rest] = path;
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, name)) return value;
    const copy: Fields = { ...value };
    setField(copy, name, mapped(copy[name], rest));
    return copy;
  };
  return fields.reduce(mapped, record) as Fields;
}
