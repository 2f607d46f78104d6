import { asciiLowerCase } from '../../base/strings.ts';
import { splitOnWhitespace } from '../../base/whitespace.ts';
import { AttributeKey, attributesOf } from '../../tree/attributes.ts';
import { attributeNamespace } from '../../tree/foreign-names.ts';
import { Namespace } from '../../tree/layout.ts';
import { localName } from '../../tree/names.ts';
import { attributeTest, type Operator, type ValueTest, valueTest } from '../attribute-tests.ts';
import type { Test } from '../run.ts';
import type { AttributeSelector } from './syntax.ts';

// https://html.spec.whatwg.org/multipage/semantics-other.html#case-sensitivity-of-selectors
const CASELESS_VALUES = new Set(
  splitOnWhitespace(`accept accept-charset align alink axis bgcolor charset checked clear codetype color compact
    declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link media method
    multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling selected shape target text type
    valign valuetype vlink`),
);

/** Ids and classes ignore case in quirks mode. */
export function idOrClassTest(key: AttributeKey, operator: Operator, value: string): Test {
  const exact = valueTest(operator, value);
  const caseless = valueTest(operator, value, true);
  return attributeTest(key, (tree, id) => (tree.quirks ? caseless(tree, id) : exact(tree, id)));
}

export function attributeSelectorTest(selector: AttributeSelector): Test {
  const name = asciiLowerCase(selector.name);
  const test = comparisonTest(name, selector.comparison);
  const plain = attributeTest(new AttributeKey(selector.name), test);
  if (!selector.anyNamespace) return plain;
  const prefixed = ['xlink', 'xml', 'xmlns']
    .map((prefix) => `${prefix}:${name}`)
    .filter((qualified) => attributeNamespace(qualified, Namespace.Svg) !== null)
    .map((qualified) => attributeTest(new AttributeKey(qualified), test));
  return (run, id) => {
    const { tree } = run;
    if (tree.xml === null)
      return plain(run, id) || (tree.namespace(id) !== Namespace.Html && prefixed.some((other) => other(run, id)));
    const isWanted = (attribute: number) =>
      localName(tree, attribute) === selector.name && (test?.(tree, attribute) ?? true);
    return [...attributesOf(tree, id).values()].some(isWanted);
  };
}

function comparisonTest(name: string, comparison: AttributeSelector['comparison']): ValueTest | undefined {
  if (!comparison) return undefined;
  const { operator, value, flag } = comparison;
  if (value === '' && operator !== '=' && operator !== '|=') return () => false;
  const asWritten = valueTest(operator, value, flag === 'i');
  if (flag || !CASELESS_VALUES.has(name)) return asWritten;
  const caseless = valueTest(operator, value, true);
  return (tree, id) => (tree.namespace(tree.parent(id)) === Namespace.Html ? caseless : asWritten)(tree, id);
}
