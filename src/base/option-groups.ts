// A group of options is declared once. Its type, its checks, its flags (cli/flags.ts) and its JSON schema follow from that.
import { type ArgumentType, checkArgument } from './arguments.ts';
import { UsageError } from './errors.ts';
import { checkedCount, checkedLimit } from './limits.ts';
import { checkedOptions } from './options.ts';
import { nearest } from './suggest.ts';

/** What a value of each kind is in TypeScript. */
interface Values {
  string: string;
  boolean: boolean;
  /** These four are numbers of 0 or more, and differ in how a flag is written. A duration is in milliseconds. */
  number: number;
  duration: number;
  bytes: number;
  share: number;
  /** A whole number of 1 or more. */
  count: number;
  /** A number of 1 or more, which may be infinite. */
  positive: number;
  port: number;
  url: string;
  character: string;
  date: string | Date;
  strings: readonly string[];
  /** Globs or selectors. JavaScript may give one without the array. */
  patterns: readonly string[];
  origins: readonly string[];
  statuses: readonly number[];
  headers: Record<string, string>;
  variables: Record<string, string>;
  proxy: string | readonly string[] | false;
  signal: AbortSignal;
}

export type Kind = keyof Values;

export interface Option<Value = unknown> {
  /** Never set. It carries the type. */
  readonly value?: Value;
  check(name: string, value: unknown): void;
  kind?: Kind;
  /** As the help shows it, such as `-j, --jobs <count>`. */
  flag?: string;
  help?: string;
  /** For the help and the schema. The code that reads the option applies it. */
  default?: string | number;
  choices?: readonly string[];
  heading?: string;
}

export type OptionGroup = Record<string, Option>;

/** The options object of a group. Each member keeps its doc comment. */
export type OptionsOf<Group extends OptionGroup> = { -readonly [Name in keyof Group]?: Group[Name]['value'] };

/** For `satisfies`: no member of `Options` is left undeclared. */
export type Declaring<Options> = Record<keyof Options, Option> & OptionGroup;

const is = (type: ArgumentType) => (name: string, value: unknown) => checkArgument(`\`${name}\``, value, type);
const within = (least: number, most?: number) => (name: string, value: unknown) =>
  checkedLimit(name, value as number, least, most);
export const HIGHEST_PORT = 65_535;
const TEXT = { type: 'string' };
const TEXTS = { type: 'array', items: TEXT };
const AMOUNT = { type: 'number', minimum: 0 };
const COUNT = { type: 'integer', minimum: 1 };

/** Each kind's check and JSON schema. */
const KINDS: Record<Kind, [Option['check'], object?]> = {
  string: [is('a string'), TEXT],
  boolean: [is('true or false'), { type: 'boolean' }],
  number: [within(0), AMOUNT],
  duration: [within(0), { ...AMOUNT, title: 'milliseconds' }],
  bytes: [within(0), { ...AMOUNT, title: 'bytes' }],
  share: [within(0, 1), { ...AMOUNT, maximum: 1 }],
  count: [(name, value) => checkedCount(name, value as number), COUNT],
  positive: [within(1), COUNT],
  port: [within(0, HIGHEST_PORT), { type: 'integer', minimum: 0, maximum: HIGHEST_PORT }],
  url: [is('a string'), TEXT],
  character: [is('a string'), TEXT],
  date: [is('a string or a Date'), TEXT],
  strings: [is('an array of strings'), TEXTS],
  patterns: [is('a string or an array of them'), TEXTS],
  origins: [is('an array of strings'), TEXTS],
  statuses: [is('an array'), { type: 'array', items: { type: 'integer', minimum: 400, maximum: 999 } }],
  headers: [is('a plain object'), { type: 'object', additionalProperties: TEXT }],
  variables: [is('a plain object'), { type: 'object', additionalProperties: TEXT }],
  proxy: [is('a string, an array of them or false'), { anyOf: [TEXT, TEXTS, { const: false }] }],
  signal: [is('an AbortSignal')],
};

/** The help is given without its default, "may be repeated" and the units of a size, which are added to it. */
export function option<Name extends Kind>(
  kind: Name,
  flag?: string,
  help?: string,
  usual?: string | number,
): Option<Values[Name]> {
  return { check: KINDS[kind][0], kind, flag, help, default: usual };
}

export function choice<Name extends string>(choices: readonly Name[], flag?: string, help?: string): Option<Name> {
  const check = (name: string, value: unknown) => {
    if (choices.includes(value as Name)) return;
    throw new UsageError(`\`${name}\` must be ${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}, not "${value}"`);
  };
  return { check, kind: 'string', flag, help, choices };
}

/** An option that only a program can give, such as a function. Without a `type`, the code that reads it checks it. */
export function codeOption<Value>(type?: ArgumentType): Option<Value> {
  return { check: type ? is(type) : () => {} };
}

/** `heading` stands above the flags in the help. An option that is taken from another group keeps its own. */
export function optionGroup<Group extends OptionGroup>(heading: string, options: Group): Group {
  for (const declared of Object.values(options)) declared.heading ??= heading;
  return options;
}

export function checkOptions<Options>(options: Options, group: OptionGroup): void {
  const given = checkedOptions(options) as Record<string, unknown>;
  for (const name in group) if (given[name] !== undefined) group[name].check(name, given[name]);
}

/** As `checkOptions`, and refuses those that the group lacks. A flag's name leads to its option too. */
export function checkKnownOptions<Options extends object>(options: Options, group: OptionGroup): void {
  checkOptions(options, group);
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(group, name));
  if (unknown === undefined) return;
  const spellings = new Map(Object.keys(group).map((name) => [name, name]));
  for (const [name, { flag = '' }] of Object.entries(group)) {
    const spelling = /--([\w-]+)/.exec(flag)?.[1].replaceAll('-', '');
    if (spelling && !spellings.has(spelling)) spellings.set(spelling, name);
  }
  const meant = spellings.get(nearest(unknown, spellings.keys()) ?? '');
  throw new UsageError(`there is no option ${JSON.stringify(unknown)}${meant ? `; did you mean \`${meant}\`?` : ''}`);
}

/** The group's share of `given`. */
export function optionsIn<Group extends OptionGroup, Given extends object>(group: Group, given: Given) {
  const entries = Object.entries(given).filter(([name, value]) => value !== undefined && Object.hasOwn(group, name));
  return Object.fromEntries(entries) as Pick<Given, keyof Group & keyof Given>;
}

/** Of the options that have a flag. The caller leaves out those that its own callers may not set. */
export function jsonSchemaOf(group: OptionGroup) {
  const properties = Object.entries(group).flatMap(([name, { kind, flag, help, choices, default: usual }]) => {
    if (!kind || !flag) return [];
    // The help of --no-cache says what `cache: false` does.
    const meaning = flag.startsWith('--no-') ? { description: `if false: ${help}`, default: true } : undefined;
    return [[name, { ...KINDS[kind][1], enum: choices, description: help, default: usual, ...meaning }]];
  });
  return { type: 'object', properties: Object.fromEntries(properties), additionalProperties: false };
}
