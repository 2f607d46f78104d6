export {
  type GeneratedSelector,
  nextLinkSelector,
  recordAround,
  type SelectorOptions,
  selectorFor,
} from '../infer/selectors/index.ts';
export { type Baseline, baselineIn, baselineOf, type Snapshot } from './baseline.ts';
export { type Examples, type Learned, learn } from './learn/index.ts';
export { type FieldRepair, type PageVersions, type Repair, repair } from './repair/index.ts';
export {
  type SnapshotOptions,
  type SnapshotResult,
  snapshot,
  type TestResult,
  testRecipe,
  withBaseline,
} from './snapshots.ts';
export { type FieldSuggestion, suggestField } from './suggest-field.ts';
export type { Break } from './watch/breaks.ts';
export { comparePages, type PageComparison } from './watch/compare.ts';
export { diffRecords, type FieldChange, type RecordChange } from './watch/diff.ts';
export { type Verdict, type Watched, type WatchOptions, watch, watchedText } from './watch/index.ts';
