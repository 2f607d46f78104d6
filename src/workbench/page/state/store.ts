// What the panes share.
import { computed, signal } from '@preact/signals';
import type {
  Origin,
  PageInfo,
  PageView,
  Place,
  Preview,
  Problem,
  QueryResult,
  RecipeState,
  RepairReview,
  RunStatus,
  SessionState,
  Table,
} from '../../protocol.ts';

export interface Notice {
  message: string;
  isError?: boolean;
  actions?: { label: string; run(): void }[];
}

export type Dialog =
  | { kind: 'paste' | 'save-as' }
  | { kind: 'conflict'; disk: RecipeState }
  | { kind: 'command'; command: string }
  | { kind: 'repair'; review: RepairReview };

export const session = signal<SessionState | undefined>(undefined);
export const file = signal<RecipeState | undefined>(undefined);
export const text = signal('');
export const hasTyped = signal(false);
export const isSaved = computed(() => text.value === file.value?.saved?.text);

export const pages = signal<PageInfo[]>([]);
export const pageId = signal<number | undefined>(undefined);
export const view = signal<(PageView & { page: number }) | undefined>(undefined);
export const viewMode = signal<'styled' | 'plain' | 'source'>('styled');
/** The names of the pages on their way. */
export const loading = signal<string[]>([]);

/** The last that had no mistake, so that results do not vanish with each half-typed selector. */
export const preview = signal<(Preview & { page: number | undefined }) | undefined>(undefined);
export const problem = signal<Problem | undefined>(undefined);
export const syntax = signal<Preview['syntax']>('native');
export const isEvaluating = signal(false);

export const run = signal<(Table & { status: RunStatus; failures: string[]; text: string }) | undefined>(undefined);
export const resultsTab = signal<'preview' | 'run'>('preview');
export const table = computed(() => (resultsTab.value === 'run' ? run.value : preview.value));
export const format = signal('csv');

export const field = signal<string | undefined>(undefined);
export const origin = signal<(Origin & { column: string }) | undefined>(undefined);
/** What the page and its source scroll to. */
export const spotlight = signal<(Place & { page: number }) | undefined>(undefined);
export const selector = signal('');
export const found = signal<QueryResult | undefined>(undefined);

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
