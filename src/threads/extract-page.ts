// The work on one page, which is the same on every thread.

import { decode } from '../base/encoding.ts';
import { InputError } from '../base/errors.ts';
import { withBorrowedMemory } from '../base/memory.ts';
import { jsonLinesOf } from '../export/formats/json.ts';
import type { RecordBatch } from '../export/index.ts';
import { readPageFile } from '../input/file.ts';
import { asInputError, type InputFailure, type Page } from '../input/page.ts';
import type { Fields } from '../recipe/plan.ts';
import type { Recipe } from '../recipe/recipe.ts';
import type { RunSettings } from '../run/options.ts';
import { type RecipeOutput, type RecipePage, runRecipe } from '../run/run-recipe.ts';

export interface PageSettings extends RunSettings {
  /** The address of pages that have none of their own. */
  url?: string;
}

/** What a recipe made of one page. It is a batch for `exportBatches`. */
export interface Extraction<Row = Fields> extends Pick<Page, 'name' | 'warning'>, RecipeOutput<Row> {
  /** The page's URL, or its name where it has none. */
  source: string;
}

/** A page, or with `isUnread` a file that the thread that works on it is to read. */
export interface PageTask extends Page, Pick<RecipePage, 'role'> {
  isUnread?: boolean;
}

/** An unread file that proved to hold many pages. */
export interface Archive {
  name: string;
  isArchive: true;
}

export type Outcome = Extraction | InputFailure | Archive;

/** Makes the records of a page. One that is at fault throws an `InputError`. */
export type PageWork = (page: Page, settings: PageSettings) => RecipeOutput;

export function recipeWork(recipe: Recipe<unknown>): PageWork {
  return (page, settings) => runRecipe(recipe, page.bytes, page, settings);
}

export function workOnPage(work: PageWork, task: PageTask, settings: PageSettings): Outcome {
  const { name } = task;
  let page: Page | undefined;
  try {
    return withBorrowedMemory((allocate): Outcome => {
      page = task.isUnread ? readPageFile(name, settings, allocate) : task;
      if (!page) return { name, isArchive: true };
      return { name, source: page.url ?? name, warning: page.warning, ...work(page, settings) };
    });
  } catch (error) {
    // Once the page has been read, a system's error is not the input's fault.
    if (page && !(error instanceof InputError)) throw error;
    return { name, error: asInputError(error) };
  }
}

/** Records cross between threads as JSON Lines, which is faster than cloning and is often the output as well. */
export interface PackedExtraction extends Omit<Extraction, 'records'> {
  text: string | Uint8Array;
  count: number;
}

/** From this length on, text is sent as bytes, which the main thread writes as they are. Shorter texts it joins. */
const LONG_TEXT = 4096;

export function packExtraction({ records, ...facts }: Extraction): PackedExtraction {
  const text = jsonLinesOf(records);
  return { ...facts, text: text.length < LONG_TEXT ? text : Buffer.from(text), count: records.length };
}

/** The text is parsed only if somebody asks for the records. */
export function unpackExtraction({ text, count, ...facts }: PackedExtraction): Extraction & RecordBatch {
  return {
    ...facts,
    serialized: { text, count },
    get records() {
      return (typeof text === 'string' ? text : decode(text)).split('\n', count).map((line) => JSON.parse(line));
    },
  };
}

/** A plug-in's value, a Date say, must come out the same on every thread. */
export const asFromWorker = (outcome: Outcome) =>
  'records' in outcome ? unpackExtraction(packExtraction(outcome)) : outcome;
