import type { DraftState, RecipeState } from '../protocol.ts';
import { recipeState } from './recipe-file.ts';

const MOST_STEPS = 100;
/** Keystrokes that follow each other more closely are one step. */
const TYPING_PAUSE_MS = 1000;

export interface StoredDraft {
  steps: string[];
  position: number;
  /** The file as the draft was last read from it or saved to it. */
  saved: RecipeState['saved'];
  hasTyped?: boolean;
}

/** Shared by all drafts, so that a tab can tell which of two is the later. */
let lastRevision = 0;

/** The text in the editor, with its history. All tabs show the same. */
export class Draft {
  readonly stored: StoredDraft;
  path: string;
  private readonly onChange: () => void;
  private revision = ++lastRevision;
  private typing: { typist: string; time: number } | undefined;

  /** `blank` is the text where there is no file. */
  constructor(path: string, stored: StoredDraft | undefined, blank: string, onChange: () => void) {
    const { saved } = recipeState(path);
    this.path = path;
    this.stored = stored ?? { steps: [saved?.text ?? blank], position: 0, saved };
    this.onChange = onChange;
  }

  get text(): string {
    return this.stored.steps[this.stored.position];
  }

  get isSaved(): boolean {
    return this.text === (this.stored.saved?.text ?? '');
  }

  state(): DraftState {
    const { steps, position } = this.stored;
    return { text: this.text, revision: this.revision, canUndo: position > 0, canRedo: position < steps.length - 1 };
  }

  edit(text: string, typist?: string): DraftState {
    if (text === this.text) return this.state();
    const { stored, typing } = this;
    const time = Date.now();
    const goesOn = typing !== undefined && typing.typist === typist && time - typing.time < TYPING_PAUSE_MS;
    stored.steps = [...stored.steps.slice(0, stored.position + (goesOn ? 0 : 1)), text].slice(-MOST_STEPS);
    stored.position = stored.steps.length - 1;
    stored.hasTyped ||= typist !== undefined;
    this.typing = typist === undefined ? undefined : { typist, time };
    return this.changed();
  }

  /** Goes back or forth in the history. */
  move(by: -1 | 1): DraftState {
    const { stored } = this;
    stored.position = Math.max(0, Math.min(stored.steps.length - 1, stored.position + by));
    this.typing = undefined;
    return this.changed();
  }

  /** Takes up a change to the file. A draft with changes of its own stays, and saving it then shows the conflict. */
  refresh(): void {
    const { saved } = recipeState(this.path);
    if (saved?.version === this.stored.saved?.version) return;
    if (saved === null || saved.text === this.text) this.noteFile(saved);
    else if (this.isSaved) this.revert();
  }

  revert(): void {
    const { saved } = recipeState(this.path);
    this.edit(saved?.text ?? '');
    this.noteFile(saved);
  }

  noteFile(saved: RecipeState['saved']): void {
    this.stored.saved = saved;
    this.typing = undefined;
    this.changed();
  }

  private changed(): DraftState {
    this.revision = ++lastRevision;
    this.onChange();
    return this.state();
  }
}
