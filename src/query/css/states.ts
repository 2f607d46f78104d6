// The pseudo-classes that take no argument.
import { splitOnWhitespace } from '../../base/whitespace.ts';
import { Kind, Namespace, NONE, ROOT } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { Axis, adjacentElement } from '../axes.ts';
import { attributeOf, hasAttribute } from '../markup.ts';
import { allOf, type Run, type Test } from '../run.ts';
import { FORM_STATES } from './form-states.ts';
import { nthTest } from './positions.ts';
import { VALIDITY_STATES } from './validity.ts';

/** These need a user, a script, a window or a shadow tree. */
const NEVER_ON_A_SAVED_PAGE = splitOnWhitespace(`active active-view-transition autofill -webkit-autofill current focus
  focus-visible focus-within fullscreen future host hover interest-source interest-target modal past picture-in-picture
  popover-open target target-current user-invalid user-valid visited`);

const RESERVED_NAMES = splitOnWhitespace(`annotation-xml color-profile font-face font-face-src font-face-uri
  font-face-format font-face-name missing-glyph`);

const isFirstChild: Test = ({ tree }, id) => adjacentElement(Axis.PrecedingSibling, tree, id) === NONE;
const isLastChild: Test = ({ tree }, id) => adjacentElement(Axis.FollowingSibling, tree, id) === NONE;
const isFirstOfType = nthTest({ step: 0, offset: 1, fromEnd: false }, 'type');
const isLastOfType = nthTest({ step: 0, offset: 1, fromEnd: true }, 'type');

export function isRoot({ tree }: Run, id: number): boolean {
  return tree.parent(id) === ROOT && tree.kind(ROOT) === Kind.Document;
}

function isEmpty({ tree }: Run, id: number): boolean {
  for (let child = tree.firstChild(id); child !== NONE; child = tree.nextSibling(child)) {
    if (tree.kind(child) === Kind.Element || tree.kind(child) === Kind.Text) return false;
  }
  return true;
}

function isLink({ tree }: Run, id: number): boolean {
  if (tree.htmlTag(id) === Tag.a || tree.htmlTag(id) === Tag.area) return hasAttribute(tree, id, 'href');
  // Chromium counts an image that has a map of links as one.
  if (tree.htmlTag(id) === Tag.img) return hasAttribute(tree, id, 'usemap');
  if (tree.tag(id) !== Tag.a || tree.namespace(id) !== Namespace.Svg) return false;
  return hasAttribute(tree, id, 'href') || hasAttribute(tree, id, 'xlink:href');
}

function isOpen({ tree }: Run, id: number): boolean {
  return (tree.htmlTag(id) === Tag.details || tree.htmlTag(id) === Tag.dialog) && hasAttribute(tree, id, 'open');
}

/** No script has run, so no custom element is defined. */
function isDefined({ tree }: Run, id: number): boolean {
  if (tree.namespace(id) !== Namespace.Html) return true;
  const name = tree.tagNames.nameOf(tree.tag(id));
  return (!name.includes('-') || RESERVED_NAMES.includes(name)) && attributeOf(tree, id, 'is') === null;
}

export const STATES: ReadonlyMap<string, Test> = new Map([
  ...Object.entries<Test>({
    root: isRoot,
    empty: isEmpty,
    'first-child': isFirstChild,
    'last-child': isLastChild,
    'only-child': allOf([isFirstChild, isLastChild]),
    'first-of-type': isFirstOfType,
    'last-of-type': isLastOfType,
    'only-of-type': allOf([isFirstOfType, isLastOfType]),
    link: isLink,
    'any-link': isLink,
    '-webkit-any-link': isLink,
    open: isOpen,
    defined: isDefined,
    ...FORM_STATES,
    ...VALIDITY_STATES,
  }),
  ...NEVER_ON_A_SAVED_PAGE.map((name): [string, Test] => [name, () => false]),
]);
