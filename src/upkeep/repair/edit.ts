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
  const editor = new Editor(text);
  const language = isXPath(selector) ? 'xpath' : 'css';
  const rule = regex === undefined ? selector : { [language]: selector, regex };
  if (!yaml().isMap(part)) return editor.prepend(part, rule);
  const same = pairAt(part, 'any') ?? (regex === undefined ? pairAt(part, language) : undefined);
  if (same) return editor.prepend(same.value as Yaml.Node, rule);
  const other =
    pairAt(part, 'css') ?? pairAt(part, 'xpath') ?? (pairAt(part, 'path') ? undefined : pairAt(part, 'jsonld'));
  return other && editor.widen(other, rule);
}

/** Every selector of a `follow` counts, so one that finds wrong links is `replaced` and not kept behind the new one. */
export function withFollow(text: string, keys: string[], selector: string, replaced?: string): string | undefined {
  const follow = nodeAt(text, keys);
  if (replaced === undefined) return yaml().isMap(follow) ? undefined : withRuleFirst(text, keys, { selector });
  const old = (yaml().isSeq(follow) ? follow.items : [follow]).find(
    (item) => yaml().isScalar(item) && item.value === replaced,
  );
  return yaml().isScalar(old) ? new Editor(text).splice(...rangeIn(text, old), writtenFor(text, selector)) : undefined;
}

function nodeAt(text: string, keys: readonly string[]): unknown {
  const step = (node: unknown, key: string) =>
    yaml().isSeq(node) ? node.items[Number(key)] : pairAt(node, key)?.value;
  return keys.reduce(step, parseYaml(text).contents);
}

type Rule = string | Record<string, string>;

class Editor {
  private readonly text: string;
  private readonly quote = (value: unknown) => writtenFor(this.text, value);

  constructor(text: string) {
    this.text = text;
  }

  prepend(node: Yaml.Node, rule: Rule): string | undefined {
    const { text, quote } = this;
    const [start, end] = rangeIn(this.text, node);
    if (yaml().isScalar(node)) return this.splice(start, end, quote([rule, String(node.value)]));
    if (!yaml().isSeq(node)) return undefined;
    if (node.flow) return this.splice(start + 1, start + 1, `${quote(rule)}, `);
    const indent = text.slice(text.lastIndexOf('\n', start) + 1, start);
    return this.splice(start, start, `- ${quote(rule)}${text.includes('\r\n') ? '\r\n' : '\n'}${indent}`);
  }

  /** `css: old` becomes `any: [new, { css: old }]`, where the new rule is of another kind. */
  widen({ key, value }: Yaml.Pair, rule: Rule): string | undefined {
    const { quote } = this;
    const old = value as Yaml.Node;
    if (yaml().isAlias(old)) return undefined;
    const [start, end] = [rangeIn(this.text, key as Yaml.Node)[0], rangeIn(this.text, old)[1]];
    const items = [old.toJSON()].flat();
    const any = `${quote('any')}: ${quote([rule, { [String(key)]: items.length === 1 ? items[0] : items }])}`;
    // The comments between the items of a list move above it.
    const comments =
      yaml().isSeq(old) && !old.flow ? (this.text.slice(start, end).match(/(?<=\s)# .*\r?\n?/g) ?? []) : [];
    const indent = this.text.slice(this.text.lastIndexOf('\n', start) + 1, start);
    return this.splice(
      start,
      end,
      comments.map((line) => (line.endsWith('\n') ? line : `${line}\n`) + indent).join('') + any,
    );
  }

  splice(start: number, end: number, replacement: string): string {
    return this.text.slice(0, start) + replacement + this.text.slice(end);
  }
}
