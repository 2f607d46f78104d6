import { asciiLowerCase } from '../../base/strings.ts';
import { AttributeKey, attributeName } from '../../tree/attributes.ts';
import { Kind } from '../../tree/layout.ts';
import { elementName, localName } from '../../tree/names.ts';
import type { Tree } from '../../tree/tree.ts';
import { Axis } from '../axes.ts';
import { ATTRIBUTES, ELEMENTS, Filter, NO_NODES, NODES, named, ofKind, TEXTS } from '../filter.ts';
import { stepAlong } from '../path.ts';
import { type Predicate, Step } from '../step.ts';
import { Walker } from '../walker.ts';
import type { Compiler } from './expression.ts';
import { compilePredicates } from './predicates.ts';
import type { NodeTestSyntax, StepSyntax } from './syntax.ts';

/** A page has no namespace nodes, so that axis is empty, as in browsers. */
export const AXES = new Map([
  ['ancestor', Axis.Ancestor],
  ['ancestor-or-self', Axis.AncestorOrSelf],
  ['attribute', Axis.Attribute],
  ['child', Axis.Child],
  ['descendant', Axis.Descendant],
  ['descendant-or-self', Axis.DescendantOrSelf],
  ['following', Axis.Following],
  ['following-sibling', Axis.FollowingSibling],
  ['namespace', null],
  ['parent', Axis.Parent],
  ['preceding', Axis.Preceding],
  ['preceding-sibling', Axis.PrecedingSibling],
  ['self', Axis.Self],
]);

const COMMENTS = ofKind(Kind.Comment);
const INSTRUCTIONS = ofKind(Kind.Instruction);

export function compileSteps(compiler: Compiler, written: StepSyntax[]): Step[] {
  const steps: Step[] = [];
  let afterDoubleSlash = false;
  for (const syntax of written) {
    if (isAnyNodeOn('self', syntax)) continue;
    const predicates = compilePredicates(compiler, syntax.predicates);
    const step = withPredicates(new Step(walkerFor(syntax)), predicates);
    if (afterDoubleSlash) steps.splice(-1, 1, ...afterAnyDescendant(step));
    else steps.push(step);
    afterDoubleSlash = isAnyNodeOn('descendant-or-self', syntax);
  }
  return steps;
}

export function withPredicates(step: Step, predicates: Predicate[]): Step {
  return predicates.reduce((narrowed, predicate) => narrowed.where(predicate), step);
}

function isAnyNodeOn(axis: string, step: StepSyntax): boolean {
  return step.axis === axis && step.test.type === 'node' && step.predicates.length === 0;
}

/** Steps that mean `//step` without listing every node first. */
function afterAnyDescendant(step: Step): Step[] {
  const { axis, filter } = step.walker;
  if (axis !== Axis.Child) {
    return [stepAlong(Axis.DescendantOrSelf, new Filter(axis === Axis.Attribute ? ELEMENTS : NODES)), step];
  }
  if (step.isPlain) return [stepAlong(Axis.Descendant, filter)];
  // Positions count among siblings, so the step is taken from the parents of its candidates.
  return [stepAlong(Axis.Descendant, new Filter(filter.nodes)), stepAlong(Axis.Parent, new Filter(NODES)), step];
}

function walkerFor({ axis: axisName, test }: StepSyntax): Walker {
  const axis = AXES.get(axisName) ?? null;
  if (axis === null) return new Walker(Axis.Self, new Filter(NO_NODES));
  if (axis !== Axis.Attribute) return new Walker(axis, filterFor(test));
  if (test.type !== 'name') return new Walker(axis, new Filter(test.type === 'node' ? ATTRIBUTES : NO_NODES));
  if (!test.name.endsWith('*')) return new Walker(axis, new Filter(ATTRIBUTES), new AttributeKey(test.name));
  return new Walker(axis, withPrefix(new Filter(ATTRIBUTES), test.name, attributeName));
}

function filterFor(test: NodeTestSyntax): Filter {
  switch (test.type) {
    case 'name':
      return test.name.endsWith('*')
        ? withPrefix(new Filter(ELEMENTS), test.name, elementName)
        : new Filter(named(test.name));
    case 'node':
      return new Filter(NODES);
    case 'text':
      return new Filter(TEXTS);
    case 'comment':
      return new Filter(COMMENTS);
    case 'processing-instruction':
      return new Filter(INSTRUCTIONS, test.target ? ({ tree }, id) => localName(tree, id) === test.target : null);
  }
}

/** HTML declares no prefixes: in `og:*` and `fb:like`, the prefix is part of the name. */
function withPrefix(filter: Filter, wildcard: string, nameOf: (tree: Tree, id: number) => string): Filter {
  const prefix = asciiLowerCase(wildcard.slice(0, -1));
  if (prefix === '') return filter;
  return filter.and(
    ({ tree }, id) => tree.xml?.sharePrefix(nameOf(tree, id), wildcard) ?? nameOf(tree, id).startsWith(prefix),
  );
}
