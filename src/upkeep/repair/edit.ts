// Edits a recipe's text in place, so that its comments and layout stay.
import type * as Yaml from 'yaml';
import { yaml } from '#packages';
import { isXPath } from '../../query/index.ts';
import { parseYaml } from '../../recipe/native/yaml.ts';
import { pairAt, rangeIn, writtenFor } from '../yaml-text.ts';

/** The recipe with a rule as the first choice of the part at `keys`, unless that part has no rule to stand before. */
export function withRuleFirst(
  text: string,
  keys: readonly string[],
  { selector, regex }: { selector: string; regex?: string },
): string | undefined {
  const part = nodeAt(text, keys);
  if (!yaml().isNode(part) || part.anchor) return undefined;
  const language = isXPath(selector) ? 'xpath' : 'css';
  const rule = regex === undefined ? selector : { [language]: selector, regex };
  if (!yaml().isMap(part)) return prepend(text, part, rule);
  const same = pairAt(part, 'any') ?? (regex === undefined ? pairAt(part, language) : undefined);
  if (same) return prepend(text, same.value as Yaml.Node, rule);
  const other =
    pairAt(part, 'css') ?? pairAt(part, 'xpath') ?? (pairAt(part, 'path') ? undefined : pairAt(part, 'jsonld'));
  return other && widen(text, other, rule);
}

/** Every selector of a `follow` counts, so one that finds wrong links is `replaced` and not kept behind the new one. */
export function withFollow(text: string, keys: string[], selector: string, replaced?: string): string | undefined {
  const follow = nodeAt(text, keys);
  if (replaced === undefined) return yaml().isMap(follow) ? undefined : withRuleFirst(text, keys, { selector });
  const old = (yaml().isSeq(follow) ? follow.items : [follow]).find(
    (item) => yaml().isScalar(item) && item.value === replaced,
  );
  return yaml().isScalar(old) ? splice(text, ...rangeIn(text, old), writtenFor(text, selector)) : undefined;
}

function nodeAt(text: string, keys: readonly string[]): unknown {
  const step = (node: unknown, key: string) =>
    yaml().isSeq(node) ? node.items[Number(key)] : pairAt(node, key)?.value;
  return keys.reduce(step, parseYaml(text).contents);
}

type Rule = string | Record<string, string>;

function prepend(text: string, node: Yaml.Node, rule: Rule): string | undefined {
  const [start, end] = rangeIn(text, node);
  if (yaml().isScalar(node)) return splice(text, start, end, writtenFor(text, [rule, String(node.value)]));
  if (!yaml().isSeq(node)) return undefined;
  if (node.flow) return splice(text, start + 1, start + 1, `${writtenFor(text, rule)}, `);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return splice(text, start, start, `- ${writtenFor(text, rule)}${lineEnd}${indentAt(text, start)}`);
}

/** `css: old` becomes `any: [new, { css: old }]`, where the new rule is of another kind. */
function widen(text: string, { key, value }: Yaml.Pair, rule: Rule): string | undefined {
  const old = value as Yaml.Node;
  if (yaml().isAlias(old)) return undefined;
  const [start, end] = [rangeIn(text, key as Yaml.Node)[0], rangeIn(text, old)[1]];
  const items = [old.toJSON()].flat();
  const rules = [rule, { [String(key)]: items.length === 1 ? items[0] : items }];
  // The comments between the items of a list move above it.
  const comments = yaml().isSeq(old) && !old.flow ? (text.slice(start, end).match(/(?<=\s)# .*\r?\n?/g) ?? []) : [];
  const above = comments.map((line) => (line.endsWith('\n') ? line : `${line}\n`) + indentAt(text, start)).join('');
  return splice(text, start, end, `${above}${writtenFor(text, 'any')}: ${writtenFor(text, rules)}`);
}

const indentAt = (text: string, start: number) => text.slice(text.lastIndexOf('\n', start) + 1, start);
const splice = (text: string, start: number, end: number, added: string) =>
  text.slice(0, start) + added + text.slice(end);
