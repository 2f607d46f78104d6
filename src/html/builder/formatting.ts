// https://html.spec.whatwg.org/multipage/parsing.html#the-list-of-active-formatting-elements
import { attributeNameAt } from '../../tree/attributes.ts';
import { SPLIT, START, STOP } from '../../tree/layout.ts';
import { entriesByTag } from '../../tree/tags.ts';
import type { TreeWriter } from '../../tree/writer.ts';
import type { OpenElement } from './open-elements.ts';

/** The "Noah's Ark clause" keeps at most this many equal elements after the last marker. */
const MOST_EQUAL_ENTRIES = 3;

export class FormattingEntry {
  element: OpenElement;
  /** How many markers stand before it. */
  readonly markers: number;
  previous: FormattingEntry | null = null;
  next: FormattingEntry | null = null;
  /** An entry that has left the list stays in this chain until it is met. */
  sameTagBefore: FormattingEntry | null = null;
  isListed = true;
  /** Whether it has been put among its equals. That is costly, and few pages make it necessary. */
  isSorted = false;

  constructor(element: OpenElement, markers: number) {
    this.element = element;
    this.markers = markers;
  }
}

export class ActiveFormatting {
  private last: FormattingEntry | null = null;
  private markers = 0;
  private readonly lastByTag = entriesByTag<FormattingEntry>();
  private equals: Map<string, FormattingEntry[]> | undefined = undefined;
  private readonly writer: TreeWriter;

  constructor(writer: TreeWriter) {
    this.writer = writer;
  }

  push(element: OpenElement): void {
    const entry = new FormattingEntry(element, this.markers);
    element.formatting = entry;
    entry.sameTagBefore = firstListed(this.lastByTag[element.tag]);
    this.lastByTag[element.tag] = entry;
    this.link(entry, this.last);
    if (this.mayHaveTooManyEquals(entry)) this.dropOldestEqual(entry);
  }

  /** The last entry with this tag after the last marker. */
  find(tag: number): FormattingEntry | null {
    const entry = firstListed(this.lastByTag[tag]);
    this.lastByTag[tag] = entry;
    return this.isAfterMarker(entry) ? entry : null;
  }

  remove(entry: FormattingEntry): void {
    if (!entry.isListed) return;
    this.unlink(entry);
    entry.isListed = false;
    entry.element.formatting = null;
  }

  moveAfter(entry: FormattingEntry, bookmark: FormattingEntry): void {
    this.unlink(entry);
    this.link(entry, bookmark);
  }

  pushMarker(): void {
    this.markers++;
  }

  clearToMarker(): void {
    while (this.isAfterMarker(this.last)) this.remove(this.last);
    if (this.markers > 0) this.markers--;
  }

  /** Whether the last entry's element has been closed, as on well-nested pages it never is. */
  get endsClosed(): boolean {
    return this.last !== null && !this.last.element.isOpen;
  }

  /** The first of the entries at the end of the list whose elements have been closed. */
  firstToReopen(): FormattingEntry | null {
    let first: FormattingEntry | null = null;
    for (let entry = this.last; entry !== null && !entry.element.isOpen; entry = entry.previous) {
      if (entry.markers !== this.markers) break;
      first = entry;
    }
    return first;
  }

  private isAfterMarker(entry: FormattingEntry | null): entry is FormattingEntry {
    return entry !== null && entry.markers === this.markers;
  }

  private link(entry: FormattingEntry, previous: FormattingEntry | null): void {
    entry.previous = previous;
    entry.next = previous === null ? null : previous.next;
    if (previous !== null) previous.next = entry;
    if (entry.next === null) this.last = entry;
    else entry.next.previous = entry;
  }

  private unlink({ previous, next }: FormattingEntry): void {
    if (previous !== null) previous.next = next;
    if (next === null) this.last = previous;
    else next.previous = previous;
  }

  private mayHaveTooManyEquals(newest: FormattingEntry): boolean {
    let entry: FormattingEntry | null = newest;
    for (let others = 0; others < MOST_EQUAL_ENTRIES; others++) {
      entry = sameTagBefore(entry);
      if (!this.isAfterMarker(entry)) return false;
    }
    return true;
  }

  private dropOldestEqual(newest: FormattingEntry): void {
    const unsorted: FormattingEntry[] = [];
    let entry: FormattingEntry | null = newest;
    for (; this.isAfterMarker(entry) && !entry.isSorted; entry = sameTagBefore(entry)) unsorted.push(entry);
    for (const one of unsorted.reverse()) {
      const signature = this.signatureOf(one);
      this.equals ??= new Map();
      const equals = (this.equals.get(signature) ?? []).filter((equal) => equal.isListed);
      equals.push(one);
      one.isSorted = true;
      if (equals.length > MOST_EQUAL_ENTRIES) this.remove(equals[0]);
      this.equals.set(signature, equals);
    }
  }

  /** The same for entries after one marker that have the same tag and, in any order, the same attributes. */
  private signatureOf({ element: { node, tag }, markers }: FormattingEntry): string {
    const { writer } = this;
    const attributes = new Map<string, string>();
    for (let id = node + 1; id < writer.count && writer.isAttributeOf(id, node); id++) {
      const name = attributeNameAt(writer.source, writer.field(id, START));
      if (attributes.has(name)) continue;
      attributes.set(name, `${name}=${writer.source.attributeValue(writer.field(id, SPLIT), writer.field(id, STOP))}`);
    }
    return `${markers} ${tag} ${[...attributes.values()].sort().join('\0')}`;
  }
}

const firstListed = (first: FormattingEntry | null): FormattingEntry | null => {
  let entry = first;
  while (entry !== null && !entry.isListed) entry = entry.sameTagBefore;
  return entry;
};

function sameTagBefore(entry: FormattingEntry): FormattingEntry | null {
  entry.sameTagBefore = firstListed(entry.sameTagBefore);
  return entry.sameTagBefore;
}
