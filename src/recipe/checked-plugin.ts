// Plug-ins are often plain JavaScript. A slip in one must be named, and never become a wrong or missing value.
import { UsageError } from '../base/errors.ts';
import type { FieldParser, RecipePlugin, ValueType } from './extension.ts';
import type { PageReader } from './page.ts';
import type { Hit, Rule } from './plan.ts';

export function checkedPlugin({ parsers, types }: RecipePlugin): RecipePlugin {
  return { parsers: parsers?.map(checkedParser), types: types?.map(checkedType) };
}

function checkedParser(parser: FieldParser): FieldParser {
  const { name, reads, takesList } = parser;
  const refuse = (duty: string): never => {
    throw new UsageError(`the plug-in's parser "${name}" must ${duty}`);
  };
  const compile: FieldParser['compile'] = (argument, context) => {
    const rule = parser.compile(argument, context);
    if (typeof rule?.find !== 'function') refuse('give an object with a find function from compile');
    const checked = (hit: Hit, page: PageReader): Hit => {
      const isNode = typeof hit === 'number' && rule.yieldsNodes && page.tree.head(hit) !== undefined;
      const isValue = typeof hit === 'object' && hit?.value !== undefined && !(hit.value instanceof Promise);
      return isNode || isValue ? hit : refuse('give each hit as { value }, or with yieldsNodes as the id of a node');
    };
    const find: Rule['find'] = (scope, page, earlier) => {
      const hits = rule.find(scope, page, earlier);
      return Array.isArray(hits) ? hits.map((hit) => checked(hit, page)) : refuse('give an array from find, at once');
    };
    const first: Rule['first'] = (scope, page, earlier) => {
      const hit = rule.first?.(scope, page, earlier);
      return hit === undefined ? hit : checked(hit, page);
    };
    return { ...rule, find, first: rule.first && first };
  };
  return { name, reads, takesList, compile };
}

function checkedType(type: ValueType): ValueType {
  return {
    name: type.name,
    isSettled: type.isSettled?.bind(type),
    read(raw, context) {
      const value = type.read(raw, context);
      if (value instanceof Promise) throw new UsageError(`the plug-in's type "${type.name}" must not be async`);
      return value;
    },
  };
}
