// The work on one page, which is the same on every thread.

import { decode } from '../base/encoding.ts';
import { InputError } from '../base/errors.ts';
import { type Allocate, withBorrowedMemory } from '../base/memory.ts';
import { jsonLinesOf } from '../export/formats/json.ts';
import { readPageFile } from '../input/file.ts';
import { asInputError, type InputFailure, type Page } from '../input/page.ts';
import { foundNothing, isScriptShell, SHELL_HINT } from '../net/render/shell.ts';
import type { Explanation } from '../recipe/explanation.ts';
import type { ExtractOptions } from '../recipe/page.ts';
import type { Fields } from '../recipe/plan.ts';
import type { RecipeWarning } from '../recipe/problems.ts';
import type { Recipe } from '../recipe/recipe.ts';

export interface PageSettings
  extends Pick<ExtractOptions, 'encoding' | 'maxPageBytes' | 'maxNodes' | 'timeLimit' | 'decodeEntities'> {
  /** The address of pages that have none of their own. */
  url?: string;
  /** Also say where each value came from. */
  explain?: boolean;
  isRendered?: boolean;
}

/** What a recipe made of one page. It is a batch for `exportBatches`. */
export interface Extraction<Row = Fields> extends Pick<Page, 'name' | 'warning'> {
  /** The page's URL, or its name where it has none. */
  source: string;
  records: Row[];
  warnings: RecipeWarning[];
  /** With `explain`, a list for each record. */
  explanations?: Explanation[][];
}

/** A page, or with `isUnread` a file that the thread that works on it is to read. */
export interface PageTask extends Page {
  isUnread?: boolean;
}

/** An unread file that proved to hold many pages. */
export interface Archive {
  name: string;
  isArchive: true;
}

export type Outcome = Extraction | InputFailure | Archive;

export function extractPage(recipe: Recipe, task: PageTask, settings: PageSettings): Outcome {
  return withBorrowedMemory((allocate) => outcomeOf(recipe, task, settings, allocate));
}

function outcomeOf(recipe: Recipe, task: PageTask, settings: PageSettings, allocate: Allocate): Outcome {
  const { name } = task;
  let page: Page | undefined;
  try {
    page = task.isUnread ? readPageFile(name, settings, allocate) : task;
  } catch (error) {
    return { name, error: asInputError(error) };
  }
  if (!page) return { name, isArchive: true };

  const { bytes, url, contentType, encoding = settings.encoding, warning } = page;
  const warnings: RecipeWarning[] = [];
  const options: ExtractOptions = { ...settings, url, contentType, encoding, onWarning: (one) => warnings.push(one) };
  try {
    const explained = settings.explain ? recipe.explain(bytes, options) : undefined;
    const records = explained?.map(({ record }) => record) ?? recipe.extract(bytes, options);
    const explanations = explained?.map(({ values }) => JSON.parse(JSON.stringify(values)));
    if (!settings.isRendered && foundNothing(records, url) && isScriptShell(bytes, options)) {
      warnings.push({
        kind: 'script-shell',
        message: SHELL_HINT,
        isFailure: false,
        field: undefined,
        record: undefined,
      });
    }
    return { name, source: url ?? name, records, warnings, warning, explanations };
  } catch (error) {
    if (error instanceof InputError) return { name, error };
    throw error;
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

/** An extraction whose text is parsed only if somebody asks for the records. */
export class LazyExtraction implements Extraction {
  readonly name: string;
  readonly source: string;
  readonly warning: string | undefined;
  readonly warnings: RecipeWarning[];
  readonly explanations: Explanation[][] | undefined;
  readonly serialized: PackedExtraction;

  constructor(packed: PackedExtraction) {
    this.name = packed.name;
    this.source = packed.source;
    this.warning = packed.warning;
    this.warnings = packed.warnings;
    this.explanations = packed.explanations;
    this.serialized = packed;
  }

  get records(): Fields[] {
    const { text, count } = this.serialized;
    return (typeof text === 'string' ? text : decode(text)).split('\n', count).map((line) => JSON.parse(line));
  }
}
