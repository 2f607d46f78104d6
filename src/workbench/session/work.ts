import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import {
  type AnswerOf,
  EXAMPLE_HEADING,
  type Fetching,
  type PageInfo,
  type RecipeState,
  type RequestOf,
} from '../protocol.ts';
import type { RunParts, RunPlan } from '../run/crawl.ts';
import { Draft, type StoredDraft } from './draft.ts';
import { type NewPage, Pages } from './pages.ts';
import { fileIn, recipeState, saveRecipe } from './recipe-file.ts';
import { Runs, type StoredRuns } from './runs.ts';
import { Store, unfinishedIn } from './store.ts';

/** All that belongs to one recipe: its draft, its pages and its crawls. Each change is stored at once. */
export class Work {
  readonly draft: Draft;
  readonly pages: Pages;
  readonly runs: Runs;
  fetching: Fetching;
  private store: Store;
  private lastSave: Promise<unknown> = Promise.resolve();
  private readonly onChange: () => void;

  /** `blank` is the text where there is neither a file nor a draft. */
  constructor(file: string, blank: string, parts: RunParts, onChange: () => void) {
    this.onChange = onChange;
    this.store = new Store(file);
    const { store } = this;
    this.draft = new Draft(file, store.get<StoredDraft>('draft'), blank, () => this.keep('draft', this.draft.stored));
    this.pages = new Pages(store, parts.network, () => this.changed());
    this.fetching = (store.isOwn && store.get('fetching')) || {};
    this.runs = new Runs(store.isOwn ? store.get<StoredRuns>('runs') : undefined, parts, {
      folder: () => (this.store.isOnDisk ? path.dirname(this.draft.path) : undefined),
      onProgress: onChange,
      onChange: () => this.keep('runs', this.runs.stored),
    });
    if (!store.isOwn) this.moveTo(store);
    this.draft.refresh();
  }

  get file(): RecipeState {
    const { path: file, stored } = this.draft;
    return { name: path.basename(file), path: file, saved: stored.saved };
  }

  get notKept(): string | undefined {
    return this.store.failure;
  }

  /** The example's recipe gives way to the user's first page, unless they have typed in it. */
  addPage(page: NewPage): PageInfo {
    const hasExample = () => this.pages.list().some(({ kind }) => kind === 'example');
    const hadExample = hasExample();
    const added = this.pages.add(page);
    if (!hadExample || hasExample()) return added;
    const { draft } = this;
    if (!draft.stored.hasTyped && draft.text.startsWith(EXAMPLE_HEADING)) draft.edit('');
    this.runs.remove((run) => run.isOfExample);
    return added;
  }

  setFetching(fetching: Fetching): void {
    this.fetching = fetching;
    this.keep('fetching', fetching);
  }

  process(plan: RunPlan): Promise<null> {
    this.keep('draft', this.draft.stored);
    return this.runs.start(plan);
  }

  /** Saves take turns, or the second of a double click would take the first for someone else's edit. */
  save(request: RequestOf<'save'>): Promise<AnswerOf<'save'>> {
    const saving = this.lastSave.then(() => this.write(request));
    this.lastSave = saving.catch(() => {});
    return saving;
  }

  async close(): Promise<void> {
    await this.runs.close();
    this.store.close();
  }

  private async write({ text, version, name }: RequestOf<'save'>): Promise<AnswerOf<'save'>> {
    const { draft } = this;
    const isCopy = name !== undefined && (name !== this.file.name || fs.existsSync(draft.path));
    const file = isCopy ? fileIn(path.dirname(draft.path), name) : draft.path;
    if (isCopy && fs.existsSync(file)) throw new UsageError(`${name} exists already; choose another name`);
    if (file !== draft.path && unfinishedIn(path.dirname(file)).includes(path.basename(file)))
      throw new UsageError(`${name} has unsaved work, which Recipes opens; choose another name`);
    const known = version === undefined ? (draft.stored.saved?.version ?? null) : version;
    const isWritten = await saveRecipe(file, text, isCopy ? null : known);
    const state = recipeState(file);
    if (!isWritten) return { file: state, conflict: true };
    if (file !== draft.path) this.leaveFor(file);
    draft.noteFile(state.saved);
    return { file: state, conflict: false };
  }

  /** The draft and the crawls go with the new name. The old file keeps its pages, and has nothing unsaved. */
  private leaveFor(file: string): void {
    const old = this.store;
    const hadFile = this.draft.stored.saved !== null;
    const leftovers = hadFile ? [] : ['fetching', 'pages', ...(old.get<string[]>('pages') ?? [])];
    this.draft.path = file;
    this.moveTo(new Store(file));
    for (const name of ['draft', 'runs', ...leftovers]) old.delete(name);
    old.setUnfinished(false);
    old.close();
  }

  private moveTo(store: Store): void {
    this.store = store;
    store.set('draft', this.draft.stored);
    store.set('fetching', this.fetching);
    store.set('runs', this.runs.stored);
    this.pages.moveTo(store);
  }

  private keep(name: string, value: unknown): void {
    this.store.set(name, value);
    this.changed();
  }

  private changed(): void {
    const { store, draft, runs } = this;
    if (store.isOnDisk) store.seal();
    const isExample = !draft.stored.hasTyped && draft.text.startsWith(EXAMPLE_HEADING);
    const stage = runs.current?.stored.status.stage;
    store.setUnfinished((!draft.isSaved && !isExample) || stage === 'running' || stage === 'interrupted');
    this.onChange();
  }
}
