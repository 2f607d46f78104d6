import { ALL, type Test } from '../run.ts';
import type { Predicate, Window } from '../step.ts';
import { MIRRORED } from './compare.ts';
import { asBoolean, type Compiler, type Evaluate, USES_POSITION, USES_VARIABLES } from './expression.ts';
import type { Comparison, Syntax } from './syntax.ts';
import { booleanOf } from './values.ts';

export function compilePredicates(compiler: Compiler, predicates: Syntax[]): Predicate[] {
  return predicates.flatMap((syntax) => {
    if (syntax.type !== 'and' || !syntax.operands.some(windowOfComparison)) return compilePredicate(compiler, syntax);
    // `[position() < 3 and @x]` is `[position() < 3][@x]`, and windows from the start overlap into one.
    const parts = syntax.operands.map((operand) => compilePredicate(compiler, asCondition(operand)));
    const counting = parts.filter((part) => part.positional);
    const windows = syntax.operands.flatMap((operand) => windowOfComparison(operand) ?? []);
    const holds: Evaluate<boolean> = (...focus) => counting.every((part) => part.holds(...focus));
    const window = windows.length === counting.length ? overlapOf(windows) : null;
    const perRun = counting.some((part) => part.perRun);
    return [{ positional: true, perRun, holds, window }, ...parts.filter((part) => !part.positional)];
  });
}

function asCondition(operand: Syntax): Syntax {
  return { type: 'call', name: 'boolean', operands: [operand], offset: operand.offset };
}

function overlapOf(windows: Window[]): Window | null {
  if (windows.length === 1) return windows[0];
  if (windows.some(({ start, stop }) => start < 0 || stop < 0)) return null;
  return windows.reduce((a, b) => ({ start: Math.max(a.start, b.start), stop: Math.min(a.stop, b.stop) }));
}

function compilePredicate(compiler: Compiler, syntax: Syntax): Predicate {
  const expression = compiler.compile(syntax);
  const { type, uses, evaluate } = expression;
  const perRun = (uses & USES_VARIABLES) !== 0;
  if (type === 'number' || type === 'unknown') {
    const holds: Evaluate<boolean> = (run, id, position, size) => {
      const value = evaluate(run, id, position, size);
      return typeof value === 'number' ? value === position : booleanOf(value);
    };
    return { positional: true, perRun, holds, window: windowWhere('=', syntax), picksOne: true };
  }
  const holds = asBoolean(expression);
  if (uses & USES_POSITION) return { positional: true, perRun, holds, window: windowOfComparison(syntax) };
  return { positional: false, perRun, holds: holds as Test };
}

function windowOfComparison(syntax: Syntax): Window | null {
  if (syntax.type !== 'comparison') return null;
  if (isCall('position', syntax.left)) return windowWhere(syntax.operator, syntax.right);
  return isCall('position', syntax.right) ? windowWhere(MIRRORED[syntax.operator], syntax.left) : null;
}

/** The window in which `position() operator place` holds. */
function windowWhere(operator: Comparison, place: Syntax): Window | null {
  const index = indexOf(place);
  if (index === undefined) return null;
  const next = index === -1 ? ALL : index + 1;
  switch (operator) {
    case '=':
      return { start: index, stop: next };
    case '<':
      return { start: 0, stop: index };
    case '<=':
      return { start: 0, stop: next };
    case '>':
      return { start: next, stop: ALL };
    case '>=':
      return { start: index, stop: ALL };
    case '!=':
      return index === 0 || index === -1 ? windowWhere(index === 0 ? '>' : '<', place) : null;
  }
}

/** The index that `3`, `last()` or `last() - 2` stands for, negative if it counts from the end. */
function indexOf(place: Syntax): number | undefined {
  if (isCall('last', place)) return -1;
  const isFromEnd = place.type === 'arithmetic' && place.operator === '-' && isCall('last', place.left);
  const count = isFromEnd ? place.right : place;
  if (count.type !== 'constant' || typeof count.value !== 'number') return undefined;
  if (!Number.isInteger(count.value) || count.value < 1 || count.value >= ALL) return undefined;
  return isFromEnd ? -1 - count.value : count.value - 1;
}

function isCall(name: string, syntax: Syntax): boolean {
  return syntax.type === 'call' && syntax.name === name;
}
