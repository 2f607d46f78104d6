// Which queries a finished <head> answers. What follows it only adds nodes after it, and attributes to <html>.
import { parseSelectors } from '../../query/css/parse.ts';
import type { Compound, Selector } from '../../query/css/syntax.ts';
import { parseXPath } from '../../query/xpath/parse.ts';
import type { StepSyntax, Syntax } from '../../query/xpath/syntax.ts';
import type { HeadReach } from '../plan.ts';

export function cssReach(text: string): HeadReach {
  return weakest(parseSelectors(text).map(selectorReach));
}

export function xpathReach(text: string): HeadReach {
  return expressionReach(parseXPath(text));
}

function weakest(reaches: HeadReach[]): HeadReach {
  return reaches.includes(undefined) ? undefined : reaches.includes('first') ? 'first' : 'all';
}

/** Combinators only look back, so a match in the head stands if each compound's does. */
function selectorReach({ compounds }: Selector): HeadReach {
  if (!compounds.every(isFinalCompound)) return undefined;
  // The parser makes no second head element, in any namespace.
  const isInHead = (compound: Compound, index: number) =>
    compound.name?.toLowerCase() === 'head' && [' ', '>'].includes(compounds[index + 1]?.combinator ?? '');
  return compounds.some(isInHead) ? 'all' : 'first';
}

function isFinalCompound({ name, conditions }: Compound): boolean {
  if (name === null) return false;
  if (name.toLowerCase() === 'html') return conditions.length === 0;
  return conditions.every(({ type }) => type === 'attribute' || type === 'id' || type === 'class');
}

function expressionReach(syntax: Syntax): HeadReach {
  if (syntax.type === 'union') return weakest(syntax.operands.map(expressionReach));
  if (syntax.type !== 'path' || typeof syntax.origin !== 'string') return undefined;
  const { steps } = syntax;
  if (!steps.every((step, index) => isFinalStep(step, steps[index - 1]))) return undefined;
  return steps.some((step) => elementName(step) === 'head') ? 'all' : 'first';
}

function elementName({ axis, test }: StepSyntax): string | undefined {
  return axis !== 'attribute' && test.type === 'name' && !test.name.includes('*') ? test.name.toLowerCase() : undefined;
}

function isFinalStep(step: StepSyntax, previous: StepSyntax | undefined): boolean {
  const isOrdinary = (one: StepSyntax | undefined) => one !== undefined && (elementName(one) ?? 'html') !== 'html';
  if (step.axis === 'attribute') return step.predicates.length === 0 && isOrdinary(previous);
  if (!['child', 'descendant', 'descendant-or-self', 'self'].includes(step.axis)) return false;
  return step.predicates.length === 0 || (isOrdinary(step) && step.predicates.every(testsAttributes));
}

function testsAttributes(syntax: Syntax): boolean {
  if (syntax.type === 'and' || syntax.type === 'or') return syntax.operands.every(testsAttributes);
  if (syntax.type === 'comparison') return testsAttributes(syntax.left) && syntax.right.type === 'constant';
  if (syntax.type !== 'path' || syntax.origin !== 'context') return false;
  return syntax.steps.length === 1 && syntax.steps[0].axis === 'attribute' && syntax.steps[0].predicates.length === 0;
}
