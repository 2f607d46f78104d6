import fc from 'fast-check';

const one = fc.constantFrom;
const words = (text) => one(...text.split(' '));
const joined = (part, glue, minLength, maxLength) =>
  fc.array(part, { minLength, maxLength }).map((all) => all.join(glue));
/** A template whose gaps are arbitraries. */
const form = (texts, ...parts) => fc.tuple(...parts).map((values) => String.raw(texts, ...values));
const DEPTH = { maxDepth: 3, depthIdentifier: 'query' };

const name = words('div span section x-y');
const attribute = words('class=a class="a\tb" class=B class=&#97; id=a id=b n=1 n=2 n=-1.5 n=é type=A lang=en-GB n');

export const pages = fc.letrec((tie) => ({
  page: form`${one('<!doctype html>', '')}<body>${joined(tie('element'), '', 4, 6)}`,
  element: fc
    .tuple(name, joined(attribute, ' ', 0, 3), joined(tie('node'), '', 0, 5))
    .map(([tag, attributes, content]) => `<${tag} ${attributes}>${content}</${tag}>`),
  node: fc.oneof({ maxDepth: 3 }, one('1', '2', ' a  b ', '<!--a-->', '<br>'), {
    arbitrary: tie('element'),
    weight: 2,
  }),
})).page;

const formula = words('1 2 odd even -n+2 3n-1 n+2 0');
const simpleCondition = fc.oneof(
  words('.a .b .B #a #B [n] [type=a] [n="é"] :empty :root :scope :lang(en) :defined'),
  form`[${words('class n lang')}${words('= ~= |= ^= $= *=')}"${words('a b en 1 ')}"${one('', ' i')}]`,
  form`:${words('first last only')}-${words('child of-type')}`,
  form`:nth-${words('child last-child of-type last-of-type')}(${formula})`,
);
const combinator = one(' ', ' ', '>', ' + ', '~');

function selectorsOf(condition) {
  const compound = fc.oneof(name, one('*'), condition, form`${name}${condition}`, form`${condition}${condition}`);
  return joined(form`${compound}${joined(form`${combinator}${compound}`, '', 0, 2)}`, ', ', 1, 2);
}

const logical = (list) => form`:${one('is(', 'not(', 'where(', 'nth-child(odd of ', 'nth-last-child(1 of ')}${list})`;
// Browsers do not allow :has inside :has.
const withoutHas = selectorsOf(fc.oneof(simpleCondition, simpleCondition, logical(selectorsOf(simpleCondition))));
const has = form`:has(${combinator}${withoutHas})`;
export const selectors = selectorsOf(fc.oneof(simpleCondition, has, logical(fc.oneof(withoutHas, has))));

const axis = words(
  'ancestor ancestor-or-self child descendant descendant-or-self following following-sibling parent preceding preceding-sibling self',
);
const comparison = words('= = != < <= > >=');
const place = one('1', '1', '2', '3', 'last()', 'last() - 1', '0', '1.5');
const nodeTest = fc.oneof(name, words('* * node() text() comment()'));

export const expressions = fc.letrec((tie) => ({
  any: fc.oneof(tie('nodes'), tie('nodes'), tie('path'), tie('value'), tie('condition')),
  step: fc.oneof(words('.. .'), form`${nodeTest}${tie('predicates')}`, {
    arbitrary: form`${axis}::${nodeTest}${tie('predicates')}`,
    weight: 4,
  }),
  predicates: fc.oneof(DEPTH, one(''), form`[${place}]`, joined(form`[${tie('predicate')}]`, '', 1, 2)),
  predicate: fc.oneof(place, tie('position'), tie('condition'), form`${tie('position')} and ${tie('predicate2')}`),
  predicate2: fc.oneof(tie('position'), tie('condition')),
  position: fc.oneof(form`position() ${comparison} ${place}`, one('position() mod 2 = 0', '2 > position()')),
  path: form`${one('', '', '//', './/', '/*/')}${tie('step')}${joined(form`${words('/ / //')}${tie('step')}`, '', 0, 2)}`,
  nodes: fc.oneof(
    DEPTH,
    // Only one attribute is ever selected, as Chromium has no fixed order for two of one element.
    words('@n . * //@n ../@n'),
    tie('path'),
    form`${tie('path')}/@n`,
    form`${tie('nodes')} | ${tie('nodes')}`,
    // Not of attributes, from which Chromium's absolute paths find nothing.
    form`(${joined(tie('path'), ' | ', 1, 2)})[${tie('predicate')}]`,
    form`(//@n)[${place}]`,
    form`(${tie('nodes')})/${words('.. ancestor::*[1] ancestor::div preceding::*[2] self::node()')}`,
  ),
  value: fc.oneof(
    DEPTH,
    words('1 2 "a" "1" "" true()'),
    form`${words('count sum string number name normalize-space string-length')}(${tie('nodes')})`,
  ),
  condition: fc.oneof(
    DEPTH,
    words('@n @class="a" "1"=@n span'),
    form`${words('contains starts-with')}(${words('@class @n .')}, "${words('a b 1 é ')}")`,
    form`${words('. @n string(@n)')} = ${axis}::${nodeTest}${one('', '/@n', '/text()')}`,
    form`${words('not boolean')}(${tie('nodes')})`,
    form`(${tie('nodes')}) ${comparison} (${fc.oneof(tie('value'), tie('nodes'))})`,
    form`${tie('value')} ${comparison} (${fc.oneof(tie('value'), tie('nodes'))})`,
    form`(${tie('condition')} ${words('and or')} ${tie('condition')})`,
  ),
})).any;
