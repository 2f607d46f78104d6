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
import { Run, type StoredRun } from '../run/run.ts';
import { Draft, type StoredDraft } from './draft.ts';
import { type NewPage, Pages } from './pages.ts';
import { fileIn, recipeState, saveRecipe } from './recipe-file.ts';
import { Store } from './store.ts';

/** All that belongs to one recipe: its draft, its pages and its last crawl. Each change is stored at once. */
export class Work {
  readonly draft: Draft;
  readonly pages: Pages;
  run: Run | undefined;
  fetching: Fetching;
  private store: Store;
  private readonly parts: RunParts;
  private readonly onChange: () => void;

  /** `blank` is the text where there is neither a file nor a draft. */
  constructor(file: string, blank: string, parts: RunParts, onChange: () => void) {
    this.parts = parts;
    this.onChange = onChange;
    this.store = new Store(file);
    const { store } = this;
    this.draft = new Draft(file, store.get<StoredDraft>('draft'), blank, () => this.keep('draft', this.draft.stored));
    this.pages = new Pages(store, parts.network, () => this.changed());
    this.fetching = (store.isOwn && store.get('fetching')) || {};
    const run = store.isOwn ? store.get<StoredRun>('run') : undefined;
    this.run = run && this.runOf(run);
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
  async addPage(page: NewPage): Promise<PageInfo> {
    const hasExample = () => this.pages.list().some(({ kind }) => kind === 'example');
    const hadExample = hasExample();
    const added = this.pages.add(page);
    if (!hadExample || hasExample()) return added;
    const { draft } = this;
    if (!draft.stored.hasTyped && draft.text.startsWith(EXAMPLE_HEADING)) draft.edit('');
    await this.replaceRun(undefined);
    return added;
  }

  setFetching(fetching: Fetching): void {
    this.fetching = fetching;
    this.keep('fetching', fetching);
  }

  async process(plan: RunPlan): Promise<void> {
    if (this.run?.stored.status.stage === 'running') throw new UsageError('a crawl is running; stop it first');
    this.keep('draft', this.draft.stored);
    const run = this.runOf(Run.planned(plan), plan);
    await Promise.all([this.replaceRun(run), run.resume()]);
  }

  async save({ text, version, name }: RequestOf<'save'>): Promise<AnswerOf<'save'>> {
    const { draft } = this;
    const isCopy = name !== undefined && (name !== this.file.name || fs.existsSync(draft.path));
    const file = isCopy ? fileIn(path.dirname(draft.path), name) : draft.path;
    if (isCopy && fs.existsSync(file)) throw new UsageError(`${name} exists already; choose another name`);
    const known = version === undefined ? (draft.stored.saved?.version ?? null) : version;
    const isWritten = await saveRecipe(file, text, isCopy ? null : known);
    const state = recipeState(file);
    if (!isWritten) return { file: state, conflict: true };
    if (file !== draft.path) this.leaveFor(file);
    draft.noteFile(state.saved);
    return { file: state, conflict: false };
  }

  async close(): Promise<void> {
    await this.run?.close();
    this.store.close();
  }

  /** The draft and the crawl go with the new name. The old file keeps its pages, and has nothing unsaved. */
  private leaveFor(file: string): void {
    const old = this.store;
    const hadFile = this.draft.stored.saved !== null;
    const leftovers = hadFile ? [] : ['fetching', 'pages', ...(old.get<string[]>('pages') ?? [])];
    this.draft.path = file;
    this.moveTo(new Store(file));
    for (const name of ['draft', 'run', ...leftovers]) old.delete(name);
    old.setUnfinished(false);
    old.close();
  }

  private moveTo(store: Store): void {
    this.store = store;
    store.set('draft', this.draft.stored);
    store.set('fetching', this.fetching);
    store.set('run', this.run?.stored ?? null);
    this.pages.moveTo(store);
  }

  private runOf(stored: StoredRun, plan?: RunPlan): Run {
    const folder = this.store.isOnDisk ? path.dirname(this.draft.path) : undefined;
    const run: Run = new Run(stored, plan, folder, this.parts, {
      onProgress: this.onChange,
      onStage: () => this.run === run && this.keep('run', run.stored),
    });
    return run;
  }

  private async replaceRun(run: Run | undefined): Promise<void> {
    const old = this.run;
    this.run = run;
    if (old || run) this.keep('run', run?.stored ?? null);
    await old?.remove();
  }

  private keep(name: string, value: unknown): void {
    this.store.set(name, value);
    this.changed();
  }

  private changed(): void {
    const { store, draft, run } = this;
    if (store.isOnDisk) store.seal();
    const isExample = !draft.stored.hasTyped && draft.text.startsWith(EXAMPLE_HEADING);
    const stage = run?.stored.status.stage;
    store.setUnfinished((!draft.isSaved && !isExample) || stage === 'running' || stage === 'interrupted');
    this.onChange();
  }
}
