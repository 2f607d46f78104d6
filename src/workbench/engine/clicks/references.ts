// The places outside a field's own definition where a recipe names it.
import { acorn, MODERN } from '../../../recipe/script/acorn.ts';
import { isData, type Path, type RecipeText, valueAt } from '../recipe-text.ts';

const IDENTIFIER = /^[\p{L}_$][\p{L}\d_$]*$/u;
/** A script has these for its own, or cannot use them as names. */
const RESERVED =
  /^(?:value|fields|page|chunks|class|default|new|in|for|case|var|function|return|delete|this|if|do|with|switch|import|export|package|null|true|false)$/;

export interface Reference {
  by: 'visit' | 'key' | 'script';
  /** From the recipe's top. */
  path: Path;
  /** What stands there once the field has its new name. */
  renamed(name: string): string;
}

export function referencesTo(top: RecipeText, field: string): Reference[] {
  const renamed = (name: string) => name;
  const keys: Path[] = Array.isArray(top.data.key) ? top.data.key.map((_, index) => ['key', index]) : [['key']];
  const names = (by: Reference['by'], paths: Path[]) =>
    paths.flatMap((path): Reference[] => (valueAt(top.data, path) === field ? [{ by, path, renamed }] : []));
  const owners = top.kinds.flatMap(({ fields }, kind) =>
    Object.hasOwn(fields, field) ? [kind === 0 ? [] : ['crawl', 'pages', kind - 1]] : [],
  );
  const scripts = owners.flatMap((owner: Path) =>
    scriptsIn(valueAt(top.data, [...owner, 'fields']), [...owner, 'fields'], true),
  );
  return [
    ...names(
      'visit',
      owners.map((owner) => (owner.length === 0 ? ['crawl', 'visit'] : [...owner, 'visit'])),
    ),
    ...names('key', keys),
    ...scripts.flatMap(({ path, code }): Reference[] =>
      withName(code, field, `${field}_`) === code
        ? []
        : [{ by: 'script', path, renamed: (name) => withName(code, field, name) }],
    ),
  ];
}

/** Those of nested fields see only their own record. */
function scriptsIn(data: unknown, path: Path, areFields = false): { path: Path; code: string }[] {
  if (Array.isArray(data)) return data.flatMap((item, index) => scriptsIn(item, [...path, index]));
  return Object.entries(isData(data) ? data : {}).flatMap(([key, value]) => {
    if (!areFields && key === 'script' && typeof value === 'string') return [{ path: [...path, key], code: value }];
    return areFields || key === 'any' ? scriptsIn(value, [...path, key]) : [];
  });
}

/** The script with another name for a field. Strings, properties and keys that are spelt the same stay. */
function withName(code: string, old: string, name: string): string {
  const isPlain = IDENTIFIER.test(name) && !RESERVED.test(name) && !code.split(/[^\p{L}\d_$]+/u).includes(name);
  const member = `[${JSON.stringify(name)}]`;
  const tokens = [...acorn().tokenizer(code, MODERN)];
  const at = (index: number) => (index in tokens ? code.slice(tokens[index].start, tokens[index].end) : '');
  const open: string[] = [];
  const changes = tokens.flatMap(({ start, end, type }, index) => {
    const [before, text, after] = [at(index - 1), at(index), at(index + 1)];
    if (/^(?:[([{]|\$\{)$/.test(text)) open.push(text);
    if (/^[)\]}]$/.test(text)) open.pop();
    const isOfFields = at(index - 2) === 'fields';
    if (type.label === 'string' && text.slice(1, -1) === old && before === '[' && isOfFields)
      return { start, end, text: JSON.stringify(name) };
    if (type.label !== 'name' || text !== old) return [];
    if (before === '.' || before === '?.')
      return isOfFields
        ? { start: tokens[index - 1].start, end, text: IDENTIFIER.test(name) ? `.${name}` : member }
        : [];
    const use = isPlain ? name : `fields${member}`;
    const isKey = open.at(-1) === '{' && (before === '{' || before === ',');
    if (RESERVED.test(old) || (isKey && after === ':')) return [];
    return { start, end, text: isKey && (after === ',' || after === '}') ? `${old}: ${use}` : use };
  });
  return changes.reduceRight((result, { start, end, text }) => result.slice(0, start) + text + result.slice(end), code);
}
