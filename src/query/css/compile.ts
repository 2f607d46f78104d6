import { AttributeKey } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { elementName, localName, namespaceUri } from '../../tree/names.ts';
import { CLASS, ID } from '../attribute-tests.ts';
import { Axis } from '../axes.ts';
import { ATTRIBUTES, ELEMENTS, Filter, NO_NODES, NODES, named, TEXTS } from '../filter.ts';
import { hasDirection, hasLanguage } from '../language.ts';
import { Path, type Selection, stepAlong, unionOf } from '../path.ts';
import { allOf, type Run, type Test } from '../run.ts';
import { Step } from '../step.ts';
import { stringValue } from '../string-value.ts';
import { Walker } from '../walker.ts';
import { attributeSelectorTest, idOrClassTest } from './attributes.ts';
import { nthTest } from './positions.ts';
import { isRoot, STATES } from './states.ts';
import type { Compound, Condition, Selector } from './syntax.ts';

const FORWARDS = { ' ': Axis.Descendant, '>': Axis.Child, '+': Axis.NextElement, '~': Axis.FollowingSibling };
const BACKWARDS = { ' ': Axis.Ancestor, '>': Axis.Parent, '+': Axis.PreviousElement, '~': Axis.PrecedingSibling };

/** Conditions are tested in this order, cheapest first. */
const BY_COST =
  'never scope local-name prefix no-namespace id class attribute state nth lang dir is not has contains'.split(' ');

/** `selection` is for finding matches; `filter` is for testing the context element itself. */
export function compileSelectors(selectors: Selector[]): { selection: Selection; filter: Filter } {
  const ofElements = selectors.filter(({ compounds, part }) => !part && compounds[0].combinator === null);
  return {
    selection: unionOf(selectors.map((selector) => new Path([...elementSteps(selector), ...partSteps(selector)]))),
    filter: ofElements.length > 0 ? listFilter(ofElements) : new Filter(NO_NODES),
  };
}

function elementSteps({ compounds, part }: Selector): Step[] {
  if (compounds.length === 0) return [];
  if (compounds[0].combinator !== null) return forwardSteps(compounds);
  const [first, ...later] = compounds;
  if (!first.conditions.some(({ type }) => type === 'scope') || (later.length === 0 && !part)) {
    return [stepAlong(Axis.Descendant, selectorFilter(compounds))];
  }
  // Unlike a leading combinator, `:scope ~ a` stays among the descendants, where it can match nothing.
  const goesSideways = later[0]?.combinator === '+' || later[0]?.combinator === '~';
  if (goesSideways) return [stepAlong(Axis.Self, new Filter(NO_NODES))];
  return [scopeStep(compoundFilter(first)), ...forwardSteps(later)];
}

/** The first element at or below the context: itself or, from the document, the root element. */
function scopeStep(filter: Filter): Step {
  const holds: Test = (run, id) => filter.matches(run, id);
  const walker = new Walker(Axis.DescendantOrSelf, new Filter(ELEMENTS));
  return new Step(walker, { start: 0, stop: 1 }, [{ positional: false, perRun: true, holds }]);
}

function forwardSteps(compounds: Compound[]): Step[] {
  return compounds.map((compound) => stepAlong(FORWARDS[compound.combinator ?? ' '], compoundFilter(compound)));
}

function partSteps({ part }: Selector): Step[] {
  if (!part) return [];
  if (part.attribute === null) return [stepAlong(part.deep ? Axis.Descendant : Axis.Child, new Filter(TEXTS))];
  const key = part.attribute === '*' ? null : new AttributeKey(part.attribute);
  const attribute = new Step(new Walker(Axis.Attribute, new Filter(ATTRIBUTES), key));
  return part.deep ? [stepAlong(Axis.DescendantOrSelf, new Filter(NODES)), attribute] : [attribute];
}

function listFilter(selectors: Selector[]): Filter {
  return Filter.anyOf(selectors.map(({ compounds }) => selectorFilter(compounds)));
}

/** Tests the last compound, then looks back from it for the others. */
function selectorFilter(compounds: Compound[]): Filter {
  let filter = compoundFilter(compounds[0]);
  for (const compound of compounds.slice(1)) {
    const earlier = new Walker(BACKWARDS[compound.combinator ?? ' '], filter);
    filter = compoundFilter(compound).and((run, id) => earlier.first(run, id) !== NONE, filter.perRun);
  }
  return filter;
}

function compoundFilter({ name, conditions }: Compound): Filter {
  const ordered = conditions.toSorted((a, b) => BY_COST.indexOf(a.type) - BY_COST.indexOf(b.type));
  const filters = ordered.map(conditionFilter);
  // With no name of its own, `:is(h1, h2)` is scanned for as `h1, h2` is.
  const narrowest = name === null ? filters.find(({ nodes }) => nodes !== ELEMENTS) : undefined;
  const nodes = name === null ? (narrowest?.nodes ?? ELEMENTS) : named(name);
  const tests = filters.flatMap((filter): Test[] => {
    if (filter !== narrowest && filter.nodes !== ELEMENTS) return [(run, id) => filter.matches(run, id)];
    return filter.test ? [filter.test] : [];
  });
  const perRun = filters.some((filter) => filter.perRun);
  return new Filter(nodes, tests.length > 0 ? allOf(tests) : null, perRun);
}

function conditionFilter(condition: Condition): Filter {
  const where = (test: Test, perRun = false) => new Filter(ELEMENTS, test, perRun);
  switch (condition.type) {
    case 'never':
      return new Filter(NO_NODES);
    case 'no-namespace':
      return where(({ tree }, id) => namespaceUri(tree, id) === null);
    case 'local-name': {
      const inHtml = new Filter(named(condition.value));
      return where((run, id) => (run.tree.xml ? localName(run.tree, id) === condition.value : inHtml.matches(run, id)));
    }
    case 'prefix':
      return where(({ tree }, id) => tree.xml?.sharePrefix(elementName(tree, id), condition.value) ?? false);
    case 'scope':
      return where(isScope, true);
    case 'id':
      return where(idOrClassTest(ID, '=', condition.value));
    case 'class':
      return where(idOrClassTest(CLASS, '~=', condition.value));
    case 'attribute':
      return where(attributeSelectorTest(condition));
    case 'state':
      return where(STATES.get(condition.value) as Test);
    case 'lang':
      return where((run, id) => condition.ranges.some((range) => hasLanguage(run, id, range)));
    case 'dir':
      return where((run, id) => hasDirection(run, id, condition.value));
    case 'contains':
      return where(({ tree }, id) => stringValue(tree, id).includes(condition.value));
    case 'nth': {
      const among = Array.isArray(condition.among) ? listFilter(condition.among) : condition.among;
      return where(nthTest(condition, among), among instanceof Filter && among.perRun);
    }
    case 'is':
      return listFilter(condition.selectors);
    case 'not': {
      const excluded = listFilter(condition.selectors);
      return where((run, id) => !excluded.matches(run, id), excluded.perRun);
    }
    case 'has': {
      const paths = condition.selectors.map(({ compounds }) => new Path(forwardSteps(compounds)));
      const related = unionOf(paths);
      const perRun = paths.some((path) => path.perRun);
      return where((run, id) => related.exists(run, id), perRun);
    }
  }
}

function isScope(run: Run, id: number): boolean {
  return run.tree.kind(run.scope) === Kind.Document ? isRoot(run, id) : id === run.scope;
}
