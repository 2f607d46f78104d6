export { type Baseline, baselineIn, baselineOf, type Snapshot } from './baseline.ts';
export { type Learned, learn } from './learn/index.ts';
export { type FieldRepair, type PageVersions, type Repair, repair } from './repair/index.ts';
export {
  type FieldSuggestion,
  type GeneratedSelector,
  nextLinkSelector,
  recordAround,
  type SelectorOptions,
  selectorFor,
  suggestField,
} from './selectors/index.ts';
export {
  type SnapshotOptions,
  type SnapshotResult,
  snapshot,
  type TestResult,
  testRecipe,
  withBaseline,
} from './snapshots.ts';
export type { Break } from './watch/breaks.ts';
export { comparePages, type PageComparison } from './watch/compare.ts';
export { diffRecords, type FieldChange, type RecordChange } from './watch/diff.ts';
export { type Verdict, type Watched, type WatchOptions, watch, watchedText } from './watch/index.ts';
