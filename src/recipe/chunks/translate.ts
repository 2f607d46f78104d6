import { firstOf, needsOf } from '../chain.ts';
import { inEitherForm } from '../decomposed-text.ts';
import type { ParserContext, Vocabulary } from '../extension.ts';
import { among } from '../native/entry.ts';
import type { FieldPlan, Plan, Rule } from '../plan.ts';
import { RecipeError } from '../problems.ts';
import { scriptRule } from '../script/parser.ts';
import { TAKES } from '../take.ts';
import { regexChunk, tokenChunk } from './rules.ts';

type CompileChunk = (parameters: string, context: ParserContext) => Rule;

const NAME_END = '<|>';
const CHUNK_END = '<||>';
const OWN_PARSERS: [string, CompileChunk][] = [
  ['token', inEitherForm(tokenChunk)],
  ['regex', inEitherForm(regexChunk)],
  ['script', (code, context) => scriptRule(code, context, true)],
];

export function translateChunks(text: string, file: string | undefined, vocabulary: Vocabulary): Plan {
  const fail = (reason: string, offset: number, hint?: string): never => {
    throw new RecipeError(reason, { text, offset, file, hint });
  };
  const shared = [...vocabulary.parsers.values()].filter(({ name }) => name !== 'between' && name !== 'path');
  const parsers = new Map([
    ...shared.map((one): [string, CompileChunk] => [one.name, one.compile.bind(one)]),
    ...OWN_PARSERS,
  ]);
  const fields = new Map<string, FieldPlan>();

  for (let start = skipFiller(text, 0); start < text.length; ) {
    const nameEnd = text.indexOf(NAME_END, start);
    const name = nameEnd === -1 ? '' : text.slice(start, nameEnd).trim();
    if (name === '' || name.includes('\n') || name.includes(CHUNK_END)) {
      fail(`expected a chunk's name and ${NAME_END}`, start, 'write title <|>token:<title>####</title><||>');
    }
    const bodyStart = nameEnd + NAME_END.length;
    const end = text.indexOf(CHUNK_END, bodyStart);
    const body = text.slice(bodyStart, end);
    if (end === -1 || body.includes(NAME_END)) fail(`the chunk "${name}" does not end with ${CHUNK_END}`, start);
    // Line breaks around the parameters are layout, but a space may be part of a pattern.
    const [head, written] =
      /^\s*([^\s:]+)\s*:(?:[ \t]*\n\s*)?/.exec(body) ??
      fail('expected a parser and a colon, such as token:', bodyStart);
    const [, parser, multi, count] = /^(.*?)(?:(multi)(count)?)?$/.exec(written) as string[];
    const known = [...parsers.keys()].flatMap((one) => [one, `${one}multi`, `${one}multicount`]);
    const hint = /^beanshell/i.test(parser) ? 'write it in JavaScript, after script:' : undefined;
    const compile =
      parsers.get(parser) ??
      fail(`unknown parser "${written}"`, bodyStart + body.indexOf(written), hint ?? among(written, known));
    const parameters = body.slice(head.length).replace(/(?<![\s\\])[ \t]*\n\s*$|\n\s*$/, '');
    const offset = bodyStart + head.length;
    if (parameters.trim() === '') fail(`${written} needs parameters`, offset);
    const rule = compile(parameters, {
      follows: false,
      isFollowed: false,
      fail: (reason, details) => fail(reason, offset + (details?.offset ?? 0), details?.hint),
    });
    const choices = [{ rule, label: `${written}:${parameters}`, take: TAKES.text }];
    const field = { name, choices, all: multi !== undefined, numberFrom: count ? 0 : undefined };
    const earlier = fields.get(name);
    const clash = [...fields.values()].find((other) => sharesNames(field, other) || sharesNames(other, field));
    if (clash) fail(`the names of this chunk clash with those of "${clash.name}"`, start, 'rename one of them');
    fields.set(name, earlier ? joined(earlier, field) : field);
    start = skipFiller(text, end + CHUNK_END.length);
  }
  const plans = [...fields.values()];
  const isOpen = plans.some((field) => field.numberFrom !== undefined || field.choices[0].rule.needsSandbox);
  return { syntax: 'chunks', fields: plans, columns: isOpen ? undefined : [...fields.keys()] };
}

/** Passes over whitespace, and lines that start with "#". */
export function skipFiller(text: string, offset: number): number {
  const filler = /\s*(?:#.*\s*)*/y;
  filler.lastIndex = offset;
  filler.test(text);
  return filler.lastIndex;
}

/** Whether a name that `counted` makes could be that of `other`. */
function sharesNames(counted: FieldPlan, other: FieldPlan): boolean {
  const { name, numberFrom } = counted;
  return numberFrom !== undefined && other.name.startsWith(name) && /^\d*$/.test(other.name.slice(name.length));
}

/** Chunks of one name give one list. */
function joined(...parts: FieldPlan[]): FieldPlan {
  const choices = parts.map((part) => part.choices[0]);
  const find: Rule['find'] = (...args) =>
    choices.flatMap(({ rule }, index) => (parts[index].all ? rule.find(...args) : (firstOf(rule)(...args) ?? [])));
  const rule = { ...needsOf(choices.map((choice) => choice.rule)), find };
  const label = choices.map((choice) => choice.label).join(', and ');
  return { name: parts[0].name, all: true, choices: [{ rule, label, take: TAKES.text }] };
}
