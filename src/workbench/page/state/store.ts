// What the panes share.
import { computed, signal } from '@preact/signals';
import type {
  Advice,
  EarlierRun,
  Fetching,
  LoginForm,
  Origin,
  PageInfo,
  PageView,
  Place,
  Preview,
  Problem,
  QueryResult,
  RecipeState,
  RepairReview,
  RunUpdate,
  SessionState,
  WrongPrices,
} from '../../protocol.ts';

export interface Notice {
  message: string;
  isError?: boolean;
  actions?: { label: string; run(): void }[];
}

export type Dialog =
  | { kind: 'paste' | 'save-as' }
  | { kind: 'conflict'; disk: RecipeState }
  | { kind: 'open'; names: string[] }
  | { kind: 'start'; start: string[]; urls: string[] }
  | { kind: 'login'; form: LoginForm }
  | { kind: 'variables'; variables: string[]; url: string | undefined; text: string; action(): Promise<unknown> }
  | { kind: 'command'; command: string; notes: string[] }
  | { kind: 'repair'; review: RepairReview };

export const session = signal<SessionState | undefined>(undefined);
export const isConnected = signal(true);
export const notKept = computed(() => session.value?.notKept?.reason);
export const file = signal<RecipeState | undefined>(undefined);
export const text = signal('');
export const canUndo = signal(false);
export const canRedo = signal(false);
export const isSaved = computed(() => text.value === file.value?.saved?.text);

export const pages = signal<PageInfo[]>([]);
export const pageId = signal<number | undefined>(undefined);
export const view = signal<((PageView | { failure: string }) & { page: number }) | undefined>(undefined);
export const isTree = computed(() => view.value !== undefined && 'isTree' in view.value && view.value.isTree);
export const advice = signal<Advice | undefined>(undefined);
export const fetching = signal<Fetching>({});
export const viewMode = signal<'styled' | 'plain' | 'source'>('styled');
/** The pages on their way. */
export const loading = signal<{ count: number; canceller: AbortController }[]>([]);

/** The last that had no mistake, so that results do not vanish with each half-typed selector. */
export const preview = signal<(Preview & { page: number | undefined }) | undefined>(undefined);
export const problem = signal<Problem | undefined>(undefined);
export const syntax = signal<Preview['syntax']>('native');
export const isEvaluating = signal(false);

export const run = signal<RunUpdate | undefined>(undefined);
/** The recipe has changed since the crawl's table was made. */
export const isRunStale = computed(
  () => run.value !== undefined && run.value.status.stage !== 'running' && run.value.text !== text.value,
);
export const earlierRuns = signal<EarlierRun[]>([]);
export const rereadFailure = signal<string | undefined>(undefined);
/** Not known while the crawl's table is being checked. */
export const wrongPrices = signal<WrongPrices[] | undefined>(undefined);
export const resultsTab = signal<'preview' | 'run'>('preview');
export const table = computed(() => (resultsTab.value === 'run' ? run.value : preview.value));
export const output = signal<{ format: string; bom?: boolean }>({ format: 'csv' });

export const field = signal<string | undefined>(undefined);
export const origin = signal<(Origin & { column: string }) | undefined>(undefined);
/** What the page and its source scroll to. */
export const spotlight = signal<(Place & { page: number }) | undefined>(undefined);
export const selector = signal('');
export const found = signal<QueryResult | undefined>(undefined);

/** Empty for the system's. */
export const theme = signal(localStorage.getItem('theme') ?? '');
export const notice = signal<Notice | undefined>(undefined);
export const dialog = signal<Dialog | undefined>(undefined);

export const sentence = (message: string) => message.charAt(0).toUpperCase() + message.slice(1);
export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Runs an action of the user's, and shows why if it fails. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    notice.value = { message: sentence(messageOf(error).split('\n', 1)[0]), isError: true };
  }
}

export function openDialog(which: Dialog | undefined): void {
  dialog.value = which;
}
