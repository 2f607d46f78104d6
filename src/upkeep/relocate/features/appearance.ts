// What describes a piece, and is also told of the pieces around it.
import { kindOfName, NameKind, withoutHash } from '../../../infer/selectors/names.ts';
import type { Outline } from '../../../infer/selectors/outline.ts';
import { attributeName, attributeValue } from '../../../tree/attributes.ts';
import type { Tree } from '../../../tree/tree.ts';
import { LONGEST_TEXT, type Piece, VALUE_ATTRIBUTE } from './pieces.ts';
import { MOST_WORDS, plainWords } from './words.ts';

const ROLE_ATTRIBUTE = /^(?:id|itemprop|itemtype|property|name|rel|role|data-(?:test|testid|test-id|qa|cy|field))$/;

const CAPTION_ATTRIBUTE = /^(?:title|aria-label|data-(?:label|title|th))$/;
/** Tried on squeezed text: a number with at most a few words. */
const AMOUNT = /^\D{0,20}\d[\d.,]{0,12}\D{0,20}$/;

export class Appearance {
  readonly tags: string[] = [];
  readonly classes: string[] = [];
  readonly roles: string[] = [];
  readonly attributes: string[] = [];
  readonly values: string[] = [];
  readonly nameWords: readonly string[];
  /** Its text with one digit for each number, or nothing if it is too long for a label. */
  readonly label: string;
  readonly shape: string;
  /** Whether it names what follows it. */
  readonly isLabel: boolean;
  /** A number looks like any other, so the words beside it and its tooltip count as its names. */
  readonly isAmount: boolean;

  constructor(outline: Outline, { elements, text }: Piece) {
    const some = elements.length > 6 ? [...elements.slice(0, 3), ...elements.slice(-3)] : elements;
    this.isAmount = AMOUNT.test(text);
    const names =
      this.isAmount && /\p{L}/u.test(text) ? outline.words(elements[0]).filter((word) => !/\d/.test(word)) : [];
    for (const element of some) this.addTagAndClasses(outline, element, names);
    for (const element of some) this.addAttributes(outline.tree, element, names);
    if (this.tags.length === 0) this.tags.push(outline.name(some[some.length - 1]));
    this.nameWords = plainWords(names.join(' ')).slice(0, MOST_WORDS);
    this.label = text.length <= 60 ? text.replace(/\d+/g, '0').replace(/[:：]$/, '') : '';
    this.shape = text.length > 40 ? 'long' : shapeOf(text);
    this.isLabel = text.endsWith(':') || text.endsWith('：') || this.tags.includes('dt') || this.tags.includes('th');
  }

  get innerTag(): string {
    return this.tags[this.tags.length - 1];
  }

  private addTagAndClasses(outline: Outline, element: number, names: string[]): void {
    const tag = outline.name(element);
    if (tag !== 'div' && tag !== 'span') this.tags.push(tag);
    for (const name of outline.classes(element)) {
      this.classes.push(withoutHash(name));
      if (kindOfName(name) !== NameKind.Styling) names.push(name);
    }
  }

  private addAttributes(tree: Tree, element: number, names: string[]): void {
    for (let id = element + 1, end = tree.contentStart(element); id < end; id++) {
      const name = attributeName(tree, id);
      if (name === 'class') continue;
      this.attributes.push(name);
      if (this.isAmount && CAPTION_ATTRIBUTE.test(name)) names.push(attributeValue(tree, id));
      const isRole = ROLE_ATTRIBUTE.test(name);
      if (!isRole && !VALUE_ATTRIBUTE.test(name)) continue;
      const value = attributeValue(tree, id).slice(0, LONGEST_TEXT);
      if (name === 'href') this.attributes.push(sectionOf(value));
      if (isRole) {
        this.roles.push(`${name}=${value}`);
        names.push(value);
      } else this.values.push(value);
    }
  }
}

/** The first folder of an address. */
function sectionOf(address: string): string {
  return address.replace(/^(?:https?:)?\/\/[^/]*/, '').replace(/(?<=.[/?]).*|[^/?]*$/s, '');
}

/** `£51.77` is `£0.0`, and any run of letters is `a`. */
function shapeOf(text: string): string {
  return text
    .replace(/[\p{L}\p{M}]+/gu, 'a')
    .replace(/\d+/g, '0')
    .replace(/(?:a0|0a){2,}[a0]?/g, 'x')
    .slice(0, 8);
}
