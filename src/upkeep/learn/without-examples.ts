// With no examples: a recipe for the page's main list, with a field for each part of its records that varies.
import { sample, shareOf } from '../../base/sample.ts';
import type { Document } from '../../dom/document.ts';
import {
  amountSelector,
  fieldSelector,
  forAllPeers,
  type InList,
  withVariants,
} from '../../infer/fields/field-selector.ts';
import { isUsualLabel, isUsualPart, modelsOf } from '../../infer/fields/models.ts';
import { namesFor } from '../../infer/fields/names.ts';
import {
  commonestWrapper,
  isHolder,
  kindOfPart,
  linkOf,
  type Model,
  placeOfPart,
  wholeText,
} from '../../infer/fields/parts.ts';
import { labelPattern } from '../../infer/fields/patterns.ts';
import { authorIn, isInitials, isPost, permalinkIn } from '../../infer/fields/posts.ts';
import { pricesIn, usualPrice } from '../../infer/fields/prices-in-records.ts';
import { repeatedParts } from '../../infer/fields/repeated-parts.ts';
import { repeatsColumn } from '../../infer/fields/repeats.ts';
import {
  isInHeading,
  ownTitle,
  partlyLinkedHeading,
  pictureTitle,
  titleCandidates,
} from '../../infer/fields/titles.ts';
import { mainLists } from '../../infer/lists/main-list.ts';
import type { List } from '../../infer/lists/records.ts';
import { columnHeader } from '../../infer/selectors/labels.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { keyOf } from '../../infer/selectors/peers.ts';
import { type Scope, scopesOn } from '../../infer/selectors/scopes.ts';
import { compileQuery, cssQuery, isXPath } from '../../query/index.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { describeColumn, valueNodeOf } from '../suggest-field.ts';
import { type Draft, fieldOf, valuesOn } from './draft.ts';
import { priceAlone, titleAlone } from './extras.ts';

const MOST_FIELDS = 16;
const MOST_ATTEMPTS = 48;
/** A selector that reaches into a record's siblings takes long to find. */
const MOST_IN_SIBLINGS = 10;
const MOST_TYPED_RECORDS = 500;
/** A value that only a long chain of positions reaches is not worth proposing. */
const MOST_FIELD_COST = 16;
const LABELLED_TITLE_COST = 6;
const LEAST_FILL = 0.3;
const BACKGROUND_URL = String.raw`url\(\s*['"]?([^'")]+)`;

export function draftMainList(pages: readonly Document[]): Draft | undefined {
  const [page] = pages;
  for (const list of mainLists(outlineOf(page.tree), scopesOn(pages, page))) {
    const fields = new Columns(pages, list).collect();
    if (Object.keys(fields).length > 0) return { each: list.text, fields };
  }
  return undefined;
}

/** Collects the fields of one list. */
class Columns {
  private readonly page: Document;
  private readonly outline: Outline;
  private readonly each: string;
  private readonly records: number[];
  private readonly others: Scope[];
  /** Some of the records, those with the most usual parts first. */
  private readonly models: Model[];
  private readonly fields: Draft['fields'] = {};
  /** The nodes that a field reads already, the values of each field, and the kinds of part that were tried. */
  private readonly read = new Set<number>();
  private readonly columns: string[][] = [];
  private readonly tried = new Set<string>();
  private readonly headers = new Set<string>();
  /** Names that no further field may have. */
  private readonly reserved: string[] = [];

  constructor(pages: readonly Document[], { text, records }: List) {
    [this.page] = pages;
    this.outline = outlineOf(this.page.tree);
    this.each = text;
    this.records = records;
    this.others = scopesOn(pages, this.page, text);
    this.models = modelsOf(this.outline, records);
  }

  collect(): Draft['fields'] {
    this.addTitle();
    this.addPrices();
    this.addPost();
    this.addBackground();
    let inSiblings = 0;
    for (const { record, parts } of this.models) {
      for (const part of parts) {
        const label = keyOf(this.outline, this.outline.elementOf(part));
        // One place may hold a value with another label in each record.
        const kind = `${placeOfPart(this.outline, part)} ${label !== undefined && isUsualLabel(this.outline, label, this.models) ? label : ''}`;
        if (this.tried.size === MOST_ATTEMPTS || Object.keys(this.fields).length === MOST_FIELDS) return this.fields;
        if (this.read.has(part) || this.tried.has(kind) || isHolder(this.outline, part, parts) || this.isNoValue(part))
          continue;
        if (
          !this.outline.contains(record, part) &&
          (!isUsualPart(this.outline, part, this.models) || ++inSiblings > MOST_IN_SIBLINGS)
        )
          continue;
        this.tried.add(kind);
        this.addPart(part);
      }
    }
    return this.fields;
  }

  /** A label, or the initial on an avatar. */
  private isNoValue(part: number): boolean {
    const { outline } = this;
    const isTerm = part === outline.elementOf(part) && outline.name(part) === 'dt' && !this.records.includes(part);
    return (
      isInitials(outline, part) ||
      /[:：]$/.test(outline.text(part)) ||
      (isTerm && isUsualLabel(outline, outline.text(part), this.models))
    );
  }

  private addTitle(): void {
    const { outline, models } = this;
    const candidates = titleCandidates(outline, models);
    const isLinkedHeading = (id: number) =>
      isInHeading(outline, id, models[0].record) && linkOf(outline, id, models[0].record) !== NONE;
    // The dates of one event, like the replies in a thread, have one heading and different links.
    for (const [at, title] of [...candidates, ...candidates.filter(isLinkedHeading)].entries()) {
      const whole = models
        .flatMap(({ parts }) => parts.filter((id) => kindOfPart(outline, id) === kindOfPart(outline, title)))
        .map((id) => wholeText(outline, id));
      const { heading = title, otherLinks } = partlyLinkedHeading(outline, title, models) ?? {};
      const node = whole.find((id) => outline.tree.kind(id) === Kind.Attribute) ?? heading;
      const link = linkOf(outline, title, models[0].record);
      const titleIn = (record: number) => ownTitle(outline, record, title);
      const isKept = at >= candidates.length;
      if (!this.add(node, { preferred: 'title', mustDiffer: !isKept, isKept, ownIn: titleIn })) continue;
      this.fields.title = titleAlone(this.page, this.each, this.fields.title);
      const linkIn = (record: number) => (titleIn(record) === NONE ? NONE : linkOf(outline, titleIn(record), record));
      if (link !== NONE) this.add(link, { preferred: 'url', exclude: otherLinks, ownIn: linkIn });
      return;
    }
    const caption =
      models.some((model) => model.body !== NONE) && usualPrice(outline, models) === NONE
        ? NONE
        : pictureTitle(outline, models[0].record);
    if (caption !== NONE) this.add(caption, { preferred: 'title', mustDiffer: true });
  }

  /** What a post is about comes first, so that its author's many details cannot crowd it out. */
  private addPost(): void {
    const { outline, models } = this;
    const posts = models.filter((model) => isPost(outline, model));
    if (posts.length <= models.length / 2) return;
    // A teaser links to its article, and a post to its own place on the page.
    const isTeaser = Object.hasOwn(this.fields, 'url') && !/#/.test(this.columns[1].join());
    const author = authorIn(outline, posts);
    if (author !== undefined) this.add(author, { preferred: 'author' });
    this.add(posts[0].body, isTeaser ? {} : { preferred: 'content' });
    const permalink = Object.hasOwn(this.fields, 'url') ? NONE : permalinkIn(outline, posts[0]);
    if (permalink !== NONE) this.add(permalink, { preferred: 'url' });
    this.reserved.push('title');
  }

  private addPrices(): void {
    const { outline, models } = this;
    const current = usualPrice(outline, models);
    const ownIn = (record: number) => pricesIn(outline, record).current;
    if (current === NONE || !this.add(current, { preferred: 'price', isKept: true, ownIn })) return;
    this.fields.price = priceAlone(this.page, this.each, this.fields.price);
    const onSale = sample(this.records, MOST_TYPED_RECORDS / 10)
      .map((id) => pricesIn(this.outline, id))
      .find(({ former }) => former !== NONE);
    if (onSale) this.add(onSale.former, { preferred: 'old_price', isKept: true });
    for (const { current, former } of models.map(({ record }) => pricesIn(outline, record))) {
      for (const id of [current, former].filter((one) => one !== NONE)) {
        // A price is often there twice: whole for screen readers, and in pieces for the eye.
        const element = this.outline.elementOf(id);
        const digits = new Set(this.outline.text(id).match(/\d/g));
        const hasOnlyThis = (one: number) =>
          this.outline.length(one) <= 2 * this.outline.length(id) &&
          (this.outline.text(one).match(/\d/g) ?? []).every((digit) => digits.has(digit));
        this.markRead(this.outline.ancestors(element).slice(0, 2).findLast(hasOnlyThis) ?? element);
      }
    }
  }

  /** A card's picture may be in a style, where the records have no other. */
  private addBackground(): void {
    const { outline, models, page } = this;
    const isPicture = (id: number) => outline.name(outline.elementOf(id)) === 'img';
    if (shareOf(models, ({ parts }) => parts.some(isPicture)) > 0.5) return;
    const field = fieldOf('[style*="url("]::attr(style)', {
      regex: BACKGROUND_URL,
      ...(page.baseUrl !== null && { as: 'url' }),
    });
    if (cssQuery('[style*="url("]').first(page.tree, models[0].record) === NONE) return;
    if (new Set(valuesOn(page, field, this.each)).size > this.records.length / 2) this.fields.image = field;
  }

  private addPart(part: number): void {
    const { outline } = this;
    const element = outline.elementOf(part);
    if (part !== element) {
      const names = namesFor(this.page.nodeAt(part), [], false);
      if (names[0] === 'avatar' && this.isOwnPicture(element) && this.add(part, { preferred: 'image' })) return;
      // A record has many links and icons. Those after the first are kept if it is known what they are.
      if (names.some((name) => !Object.hasOwn(this.fields, name))) this.add(part, {});
      return;
    }
    const several = repeatedParts(outline, part, this.models);
    if (several && this.add(several[0], { siblings: several.slice(1) })) return;
    const own = outline.name(part) === 'time' ? valueNodeOf(this.page.nodeAt(part)).index : wholeText(outline, part);
    const records = this.models.map(({ record }) => record).sort((a, b) => a - b);
    const node = own === part && outline.name(part) === 'a' ? commonestWrapper(outline, part, records) : own;
    if (this.add(node, {}) && outline.name(part) === 'time') for (const id of outline.samePath(part)) this.markRead(id);
  }

  /** One that links to where the title does. In a directory of people, that is no avatar. */
  private isOwnPicture(element: number): boolean {
    if (Object.hasOwn(this.fields, 'image')) return false;
    const address = this.page.nodeAt(element).closest('a')?.attr('href');
    const own = this.columns[Object.keys(this.fields).indexOf('url')];
    return Object.hasOwn(this.fields, 'title') && address != null && own?.includes(address) === true;
  }

  private add(
    node: number,
    options: {
      preferred?: string;
      siblings?: number[];
      exclude?: number[];
      isKept?: boolean;
      mustDiffer?: boolean;
      ownIn?(record: number): number;
    },
  ): boolean {
    const { page, outline, records, others } = this;
    const { preferred, siblings = [], exclude, isKept, mustDiffer, ownIn } = options;
    const all = siblings.length > 0;
    const match = all ? 'like' : 'first';
    const wanted: InList = {
      outline,
      include: [node, ...siblings],
      exclude,
      match,
      records,
      others,
      name: preferred,
      // What stands before a title, such as a badge, is no label of it or of its link.
      extraCost: (text) => ((preferred === 'title' || preferred === 'url') && isXPath(text) ? LABELLED_TITLE_COST : 0),
      mostCost: preferred ? undefined : MOST_FIELD_COST,
    };
    const usual = outline.tree.kind(node) === Kind.Text ? amountSelector(wanted) : fieldSelector(wanted);
    if (usual === undefined) return false;
    const found = ownIn ? withVariants(wanted, forAllPeers(wanted, usual), ownIn) : usual;
    const query = compileQuery(found.text);
    const matchesIn = (record: number) => query.select(page.tree, record).slice(0, all ? undefined : 1);
    const matches = this.models.map(({ record }) => matchesIn(record));
    const values = matches.map((ids) => ids.map((id) => outline.text(id)).join());
    const filled = values.filter(Boolean);
    const variety = new Set(filled).size;
    if (mustDiffer && (variety < filled.length / 4 || filled.length < values.length / 2)) return false;
    for (const id of matches.flat()) this.markRead(id);
    // The links of several tags would not pair with their texts in one field.
    if (all) for (const id of matches.flat()) this.read.add(linkOf(outline, id, id));
    // Two columns of a table are two fields, however alike.
    const header = columnHeader(outline, outline.elementOf(node));
    const isNewColumn = header !== undefined && !this.headers.has(header);
    const isRepeat = !isNewColumn && this.columns.some((column) => repeatsColumn(values, column));
    if (
      isKept
        ? isRepeat && filled.length > values.length / 2
        : isRepeat ||
          filled.length < LEAST_FILL * values.length ||
          (variety < 2 && !(isNewColumn && this.variesIn(found.text)))
    )
      return false;
    const column = page.nodesAt(sample(records, MOST_TYPED_RECORDS).flatMap(matchesIn));
    const { name, as } = describeColumn(
      page.nodeAt(node),
      column,
      [...Object.keys(this.fields), ...this.reserved],
      preferred,
    );
    if (this.reserved.some((one) => name.startsWith(`${one}_`))) return false;
    if (name.startsWith('price_') && this.restatesPrices(values)) return false;
    this.columns.push(values);
    if (header !== undefined) this.headers.add(header);
    const regex =
      as || preferred === 'price'
        ? undefined
        : labelPattern(
            column.map(({ index }) => outline.text(index)),
            name,
          );
    this.fields[name] = fieldOf(found.text, {
      ...(all && { all }),
      ...(regex && { regex }),
      ...(as && (as !== 'url' || page.baseUrl !== null || /srcset/.test(found.text)) && { as }),
    });
    return true;
  }

  /** A status may differ in so few rows that the models miss it. */
  private variesIn(selector: string): boolean {
    return new Set(valuesOn(this.page, selector, this.each)).size > 1;
  }

  /** Such as "Original price was: $9", or the label "Special price". */
  private restatesPrices(values: string[]): boolean {
    const digitsOf = (text: string) => text.replace(/\D/g, '');
    const isKnown = (value: string, at: number) => this.columns.some((own) => digitsOf(own[at]) === digitsOf(value));
    return values.every((value, at) => !/\d/.test(value) || isKnown(value, at));
  }

  /** A short text is read with all that is in it, such as a price's cents. Its links and pictures are not. */
  private markRead(node: number): void {
    const { tree } = this.outline;
    this.read.add(node);
    if (this.records.includes(node)) return;
    for (let id = node; id < tree.end(node); id++) if (tree.kind(id) === Kind.Element) this.read.add(id);
  }
}
