import { EventEmitter, once } from 'node:events';

/** Counts the changes to a session, so that each tab can wait for the next. */
export class Changes {
  revision = 1;
  private readonly events = new EventEmitter().setMaxListeners(0);

  readonly note = (): void => {
    this.revision++;
    this.events.emit('change');
  };

  async after(revision: number, signal: AbortSignal): Promise<void> {
    if (revision === this.revision) await once(this.events, 'change', { signal }).catch(() => {});
  }
}
