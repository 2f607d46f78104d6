// The expressions that give nodes: paths, unions and filtered expressions.
import { NONE } from '../../tree/layout.ts';
import { Axis } from '../axes.ts';
import { Path, unionOf } from '../path.ts';
import { ALL, inDocumentOrder } from '../run.ts';
import { keepWhere, type Predicate } from '../step.ts';
import {
  asFirstNode,
  asNodes,
  type Compiler,
  type Evaluate,
  type Expression,
  selecting,
  USES_NODE,
  USES_PARENT,
  USES_ROOT,
  USES_VARIABLES,
  usesOf,
} from './expression.ts';
import { compilePredicates } from './predicates.ts';
import { compileSteps, withPredicates } from './steps.ts';
import type { SyntaxOf } from './syntax.ts';
import { filterTokens, tokenList } from './tokens.ts';

export function compilePath(compiler: Compiler, { origin, steps }: SyntaxOf<'path'>): Expression {
  if (typeof origin === 'string') return following(new Path(compileSteps(compiler, steps), origin === 'root'));
  const source = compiler.nodes(origin, 'a path');
  const path = new Path(compileSteps(compiler, steps));
  const start = source.selection;
  if (start instanceof Path) return following(new Path([...start.steps, ...path.steps], start.isAbsolute));
  const contexts = asNodes(source);
  return {
    type: 'nodes',
    uses: source.uses | (path.perRun ? USES_VARIABLES : 0),
    evaluate: (run, node, position, size) => path.onwards(run, contexts(run, node, position, size)),
  };
}

function following(path: Path): Expression {
  const axis = path.steps[0]?.walker.axis;
  const relative = axis === Axis.Parent || axis === Axis.Ancestor ? USES_PARENT : USES_NODE;
  return selecting(path, (path.isAbsolute ? USES_ROOT : relative) | (path.perRun ? USES_VARIABLES : 0));
}

export function compileUnion(compiler: Compiler, syntax: SyntaxOf<'or' | 'and' | 'union'>): Expression {
  const parts = syntax.operands.map((operand) => compiler.nodes(operand, '"|"'));
  const selections = parts.flatMap((part) => part.selection ?? []);
  if (selections.length === parts.length) return selecting(unionOf(selections), usesOf(parts));
  const evaluate: Evaluate<number[]> = (...focus) => inDocumentOrder(parts.flatMap((part) => asNodes(part)(...focus)));
  return { type: 'nodes', uses: usesOf(parts), evaluate };
}

export function compileFilter(compiler: Compiler, syntax: SyntaxOf<'filter'>): Expression {
  const compiled = compiler.compile(syntax.source);
  const predicates = compilePredicates(compiler, syntax.predicates);
  const uses = compiled.uses | (predicates.some((predicate) => predicate.perRun) ? USES_VARIABLES : 0);
  if (compiled.tokens) {
    const isSingle =
      compiled.tokens.isSingle || predicates.some((predicate) => predicate.positional && predicate.picksOne);
    return tokenList(uses, filterTokens(compiled.tokens.list, predicates), isSingle);
  }
  const source = compiler.nodes(syntax.source, 'a predicate', compiled);
  const path = source.selection instanceof Path && asOneStep(source.selection, predicates);
  if (path) return following(path);

  const [leading] = predicates;
  const wantsFirst = leading.positional && leading.window?.start === 0 && leading.window.stop === 1;
  const candidates = wantsFirst ? onlyFirst(source) : asNodes(source);
  return {
    type: 'nodes',
    uses,
    evaluate: (run, node, position, size) =>
      predicates.reduce((ids, predicate) => keepWhere(run, ids, predicate), candidates(run, node, position, size)),
  };
}

function onlyFirst(source: Expression): Evaluate<number[]> {
  const first = asFirstNode(source);
  return (run, node, position, size) => [first(run, node, position, size)].filter((id) => id !== NONE);
}

/** `(step)[n]` as `step[n]`, so that it need not find all of the step's nodes. */
function asOneStep({ steps, isAbsolute }: Path, predicates: Predicate[]): Path | undefined {
  if (steps.length !== 1) return undefined;
  const inAxisOrder = steps[0].isReverse ? predicates.map(mirrored) : predicates;
  return new Path([withPredicates(steps[0], inAxisOrder)], isAbsolute);
}

/** The predicate for the same nodes when they come in the opposite order. */
function mirrored(predicate: Predicate): Predicate {
  if (!predicate.positional) return predicate;
  const { holds, window } = predicate;
  return {
    ...predicate,
    holds: (run, id, position, size) => holds(run, id, size + 1 - position, size),
    window:
      window && window.stop !== 0
        ? { start: window.stop === ALL ? 0 : -window.stop, stop: window.start === 0 ? ALL : -window.start }
        : null,
  };
}
