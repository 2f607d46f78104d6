// What passes between the server and its engine's thread.

import type { Fields, RecordBatch } from '../../export/exporter.ts';
import type { Page } from '../../input/index.ts';
import type { RecipeWarning } from '../../recipe/problems.ts';
import type { AnswerOf, Edit, EngineCalls, Origin, PageInfo, RepairReview } from '../protocol.ts';

/** Its bytes are in shared memory, so every task can bring all pages, and a new thread needs no catching up. */
export interface SharedPage
  extends Pick<Page, 'name' | 'bytes' | 'url' | 'contentType' | 'encoding'>,
    Pick<PageInfo, 'id' | 'kind' | 'role'> {
  /** What was asked for, before any redirect. */
  address?: string;
  /** A crawl read it as the page of a row. */
  isVisited?: boolean;
  maxPageBytes: number | undefined;
}

export interface Records {
  batches: RecordBatch[];
  columns: readonly string[] | undefined;
  warning?: string;
}

export interface LoadedRecords extends Records {
  /** For each batch, the warnings which mean that data is missing. */
  failures: RecipeWarning[][];
}

/** How many rows of a page have the price to pay in a column, and how many miss it for being on sale. */
export interface PriceTally extends Pick<SharedPage, 'isVisited'> {
  column: string;
  right: number;
  wrong: number;
}

export interface WorkerCalls extends EngineCalls {
  records(request: { text: string }): LoadedRecords;
  snapshot(request: { file: string; named: string[]; force?: boolean }): AnswerOf<'snapshot'>;
  /** Of a crawled record, among the pages that it may be from. `index` is its likely place. */
  findOrigin(request: { text: string; record: Fields; index: number; column: string }): Origin & { isVisited: boolean };
  tallyPrices(request: { text: string; columns: string[]; rows: Fields[] }): PriceTally[];
  mendPrice(request: { text: string; page: number; column: string }): Edit;
  repair(request: { file: string; text: string }): RepairReview;
}

export type CallName = keyof WorkerCalls;
export type Call = { [Name in CallName]: { name: Name; request: Parameters<WorkerCalls[Name]>[0] } }[CallName];

export interface Task {
  call: Call;
  pages: SharedPage[];
}
