import type { Operator } from '../attribute-tests.ts';

export type Combinator = ' ' | '>' | '+' | '~';

export interface AttributeSelector {
  type: 'attribute';
  name: string;
  anyNamespace: boolean;
  comparison: { operator: Operator; value: string; flag: string | undefined } | null;
}

/** The elements at the positions `step * n + offset` among their siblings. */
export interface NthSelector {
  type: 'nth';
  step: number;
  offset: number;
  fromEnd: boolean;
  among: 'elements' | 'type' | Selector[];
}

export type Condition =
  | AttributeSelector
  | NthSelector
  | { type: 'id' | 'class' | 'state' | 'contains' | 'dir' | 'local-name' | 'prefix'; value: string }
  | { type: 'lang'; ranges: string[] }
  | { type: 'is' | 'not' | 'has'; selectors: Selector[] }
  | { type: 'scope' | 'never' | 'no-namespace' };

export interface Compound {
  /** What joins it to the compound before; for the first, a leading combinator or `null`. */
  combinator: Combinator | null;
  name: string | null;
  conditions: Condition[];
}

export interface Selector {
  compounds: Compound[];
  /** `::text` or `::attr()`. It is `deep` after a space or on its own, and then reaches into descendants too. */
  part: { attribute: string | null; deep: boolean } | null;
}
