import { countSteps } from '../base/deadline.ts';
import { keepShape } from '../base/shapes.ts';
import { type AttributeKey, attributesOf, findAttribute } from '../tree/attributes.ts';
import { PREFIX_URIS } from '../tree/foreign-names.ts';
import { Kind, Namespace, NONE } from '../tree/layout.ts';
import { namespaceUri } from '../tree/names.ts';
import type { Tree } from '../tree/tree.ts';
import {
  Axis,
  firstOn,
  includesSelf,
  isDownward,
  isRange,
  isReverse,
  isSingle,
  nextOn,
  rangeStart,
  rangeStop,
} from './axes.ts';
import { type Filter, NODES } from './filter.ts';
import { MatchIndex, type Sequence } from './match-index.ts';
import { ALL, Memo, type Run } from './run.ts';

/** What a walker has done on one tree. */
class Ledger {
  rowsWalked = 0;
  index: MatchIndex | null = null;
  /** For large nodes, which are slow to test and which each of their descendants asks about. */
  verdicts: Map<number, boolean> | null = null;
}

/** A walker indexes a tree once it has walked this many times the tree's rows. */
const WALKS_BEFORE_INDEXING = 2;
/** A walk within so few rows is not worth recording. */
const TINY_SUBTREE = 16;
export const LARGE_SUBTREE = 256;

/**
 * Finds the nodes on an axis that pass a filter. Both languages reach other nodes only through this.
 *
 * It walks the tree, which is fastest for a few short trips. When the trips add up to more than
 * testing every node once would cost, it does that instead and answers from the index. So no query
 * is quadratic in its walks, even when it is run again from each node of a page.
 */
export class Walker {
  readonly axis: Axis;
  readonly filter: Filter;
  /** On the attribute axis, the one name that is wanted. */
  readonly key: AttributeKey | null;
  private ledgers: Memo<Ledger> | null = null;

  constructor(axis: Axis, filter: Filter, key: AttributeKey | null = null) {
    this.axis = axis;
    this.filter = filter;
    this.key = key;
  }

  /** The nearest match, or NONE. */
  first(run: Run, context: number): number {
    if (this.key !== null) {
      const id = findAttribute(run.tree, context, this.key);
      return id !== NONE && this.passesTest(run, id) ? id : NONE;
    }
    if (this.axis === Axis.Attribute) return this.along(run, context, 1, ALL).at(0) ?? NONE;
    const ledger = this.ledgerFor(run, context);
    if (!ledger?.index) return this.walk(run, context, ledger, null, 1, ALL);
    const matches = ledger.index.along(this.axis, context, 1);
    return matches.length > 0 ? (matches.at(0) as number) : NONE;
  }

  /** The matches, nearest first. It may stop after `limit` of them, and at ids from `before` on. An array is new. */
  along(run: Run, context: number, limit: number, before: number): Sequence {
    if (this.key !== null) {
      const id = this.first(run, context);
      return id === NONE ? [] : [id];
    }
    if (this.axis === Axis.Attribute) {
      return attributeAxis(run.tree, context).filter((id) => this.filter.matches(run, id));
    }
    const ledger = this.ledgerFor(run, context);
    if (ledger?.index) return ledger.index.along(this.axis, context, limit);
    const found: number[] = [];
    this.walk(run, context, ledger, found, limit, isReverse(this.axis) ? ALL : before);
    return found;
  }

  private ledger(run: Run): Ledger {
    this.ledgers ??= new Memo(() => new Ledger(), this.filter.perRun);
    return this.ledgers.of(run);
  }

  /** The ledger, with its index if that is due; `null` for a trip that is always short or that no index covers. */
  private ledgerFor(run: Run, context: number): Ledger | null {
    const { axis } = this;
    const { tree } = run;
    if (isSingle(axis)) return null;
    if (isDownward(axis) && tree.end(context) - context <= TINY_SUBTREE) return null;
    if (tree.kind(context) === Kind.Attribute && axis !== Axis.Following && axis !== Axis.Preceding) return null;
    const ledger = this.ledger(run);
    if (ledger.index === null && ledger.rowsWalked > tree.size * WALKS_BEFORE_INDEXING) {
      ledger.index = new MatchIndex(run, this.filter);
    }
    return ledger;
  }

  /** Adds matches to `found`. Returns the one at which it reached the limit, or NONE. */
  private walk(
    run: Run,
    context: number,
    ledger: Ledger | null,
    found: number[] | null,
    limit: number,
    before: number,
  ) {
    const { axis, filter } = this;
    const { tree } = run;
    let id: number;
    let rows = 0;
    if (isRange(axis) && !this.startsAtAttribute(tree, context)) {
      const from = rangeStart(axis, tree, context);
      const to = Math.min(rangeStop(axis, tree, context), before);
      id = filter.find(run, from, to);
      while (id !== NONE && found !== null && found.push(id) < limit) id = filter.find(run, id + 1, to);
      rows = Math.max(0, (id === NONE ? to : id) - from);
    } else {
      id = isRange(axis) ? context : firstOn(axis, tree, context);
      for (; id !== NONE && id < before; id = nextOn(axis, tree, context, id)) {
        rows++;
        const passes = filter.passesNodeTest(tree, id) || (id === context && this.startsAtAttribute(tree, id));
        if (passes && this.passesTest(run, id) && (found === null || found.push(id) >= limit)) break;
      }
    }
    if (ledger === null) return id;
    ledger.rowsWalked += rows;
    countSteps(rows);
    return id;
  }

  /** The one way for node() to meet an attribute on another axis is to start there. */
  private startsAtAttribute(tree: Tree, context: number): boolean {
    return this.filter.nodes === NODES && includesSelf(this.axis) && tree.kind(context) === Kind.Attribute;
  }

  private passesTest(run: Run, id: number): boolean {
    const { test } = this.filter;
    if (test === null) return true;
    if (run.tree.end(id) - id < LARGE_SUBTREE) return test(run, id);
    const ledger = this.ledger(run);
    ledger.verdicts ??= new Map();
    const verdict = ledger.verdicts.get(id) ?? test(run, id);
    ledger.verdicts.set(id, verdict);
    return verdict;
  }
}

/** Namespace declarations are not attributes to XPath. */
function attributeAxis(tree: Tree, element: number): number[] {
  if (tree.kind(element) !== Kind.Element) return [];
  const ids = [...attributesOf(tree, element).values()];
  if (tree.namespace(element) === Namespace.Html) return ids;
  return ids.filter((id) => namespaceUri(tree, id) !== PREFIX_URIS.xmlns);
}

keepShape(new Ledger());
