// Clicks and scrolls until a page stops growing.
import type { Page } from 'playwright-core';
import { counted } from '../../base/counted.ts';
import { UsageError } from '../../base/errors.ts';
import { parse } from '../../dom/document.ts';
import { compileQuery, type Query } from '../../query/index.ts';
import { Refusal } from '../fetch-error.ts';
import { DEFAULT_MAX_ROUNDS, type RenderOptions } from './options.ts';
import { CLICKABLE, clickOn, NUMBERED_MARKUP, type PageState, SCROLL_DOWN } from './page-scripts.ts';

/** A page that loses so many texts in a round, and half as many as it gains, shows only a part of its list. */
const LEAST_REPLACED = 5;

export const sizeOf = ({ texts, elements }: PageState) => texts.reduce((sum, text) => sum + text.length, elements);

export interface Rounds {
  /** Gives the page its time and its requests anew. */
  begin(): void;
  /** Waits until the page is at rest. One that has grown since `before` is not waited for as long. */
  settle(before?: PageState): Promise<PageState>;
  warn(message: string): void;
}

export class LoadMore {
  private readonly options: RenderOptions;
  private readonly query: Query | undefined;
  /** Many of a crawl's pages may have nothing to click, so that is said only of the first. */
  private hasRun = false;
  private hasMatched = false;

  constructor(options: RenderOptions) {
    const { click } = options;
    this.query = click === undefined ? undefined : compileQuery(click);
    if (this.query?.yieldsNodes === false)
      throw new UsageError(`\`click\` must select elements, which "${click}" does not`);
    this.options = options;
  }

  async run(page: Page, rounds: Rounds): Promise<void> {
    const isFirst = !this.hasRun;
    this.hasRun = true;
    await this.repeat(page, rounds);
    if (isFirst && this.query && !this.hasMatched)
      rounds.warn(`nothing that can be clicked matches "${this.options.click}"`);
  }

  private async repeat(page: Page, { begin, settle, warn }: Rounds): Promise<void> {
    const { scroll, maxRounds = DEFAULT_MAX_ROUNDS } = this.options;
    let state = await settle();
    let hasReplaced = false;
    for (let round = 0; ; round++) {
      let target = await this.target(page);
      // A button is often hidden until its items have come.
      if (target === undefined && round > 0 && !scroll) {
        state = await settle();
        target = await this.target(page);
      }
      if (target === undefined && !scroll) return;
      if (round >= maxRounds) {
        const growing = `the page was still growing after ${counted(round, 'round')}`;
        return this.leaveUnfinished(growing, 'say how far to go with `maxRounds`', warn);
      }

      begin();
      await page.evaluate(target === undefined ? SCROLL_DOWN : clickOn(target));
      const before = state;
      state = await settle(before);
      if (scroll && target !== undefined && sizeOf(state) <= sizeOf(before)) {
        await page.evaluate(SCROLL_DOWN);
        state = await settle(before);
      }
      if (!hasReplaced && isReplaced(before, state)) {
        hasReplaced = true;
        const advice = 'crawl the API that it calls, or give `maxRounds` to accept only the last items';
        this.leaveUnfinished('the page drops its earlier items as it loads more', advice, warn);
      }
      // Scrolling may have brought the button.
      const hasNewTarget = target === undefined && (await this.target(page)) !== undefined;
      if (sizeOf(state) <= sizeOf(before) && !hasNewTarget) return;
    }
  }

  /** The number of the first match that is shown and enabled. */
  private async target(page: Page): Promise<number | undefined> {
    if (!this.query) return undefined;
    const document = parse(await page.evaluate<string>(NUMBERED_MARKUP), { maxPageBytes: Number.POSITIVE_INFINITY });
    const matches = document.nodesAt(this.query.select(document.tree, document.index));
    const number = matches.map((node) => node.attr(CLICKABLE) ?? '').find((one) => /^\d+$/.test(one));
    if (number === undefined) return undefined;
    this.hasMatched = true;
    return Number(number);
  }

  /** Only a limit that the user set may leave a list unfinished. */
  private leaveUnfinished(cause: string, advice: string, warn: Rounds['warn']): void {
    if (this.options.maxRounds === undefined) throw new Refusal({ kind: 'render', reason: `${cause}; ${advice}` });
    warn(`${cause}, and is read as far as \`maxRounds\` allows`);
  }
}

function isReplaced(before: PageState, after: PageState): boolean {
  const [old, now] = [new Set(before.texts), new Set(after.texts)];
  const lost = [...old].filter((text) => !now.has(text)).length;
  const gained = now.size - (old.size - lost);
  return Math.min(lost, gained) >= LEAST_REPLACED && lost >= gained / 2;
}
