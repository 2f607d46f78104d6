import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../base/errors.ts';
import { Gate } from '../../base/gate.ts';
import { FetchError } from '../../net/fetch-error.ts';
import type { Session } from '../../net/options.ts';
import type { LoginForm } from './form.ts';

/** How often one request is repeated. A short session can end again before a request has its turn. */
const MOST_REPEATS = 10;

/** Logs in before the first request, and again when the session ends: once for all requests in flight. */
export class LoginSession implements Session {
  private readonly form: LoginForm;
  private readonly pause: number;
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly spacing = new Gate(1);
  /** Counts the logins. */
  private generation = 0;
  /** While this is set, nothing else is sent. It stays set after a refusal, so that a password is tried once. */
  private renewal: Promise<unknown> | undefined;
  /** Whether a page has shown that the last login worked. */
  private isProven = false;

  /** `pause` is the least time between two requests that the scheduler does not space out. */
  constructor(form: LoginForm, pause: number) {
    this.form = form;
    this.pause = pause;
  }

  /** `send` rejects with the kind `logged-out` if it meets an ended session, and is then called again. */
  async run<Result>(send: () => Promise<Result>): Promise<Result> {
    for (let repeats = 0; ; repeats++) {
      if (this.generation === 0) this.renew(() => this.logIn());
      while (this.renewal) {
        await this.renewal;
        await this.spacing.run(() => sleep(this.pause));
      }
      const { generation } = this;
      const sending = send();
      this.inFlight.add(sending);
      try {
        const result = await sending.finally(() => this.inFlight.delete(sending));
        this.isProven = true;
        return result;
      } catch (error) {
        if (!(error instanceof FetchError && error.kind === 'logged-out')) throw error;
        await this.renew(() => this.recover(error));
        // Where the session is alive, or new and of no help, the fault is the page's.
        if (this.generation === generation || repeats >= (this.form.canProbe ? MOST_REPEATS : 1)) throw error;
      }
    }
  }

  /** An answer that came late could replace the new session's cookies with a guest's, so all are waited for. */
  private renew(work: () => Promise<void>): Promise<unknown> {
    this.renewal ??= Promise.allSettled(this.inFlight)
      .then(work)
      .then(
        () => {
          this.renewal = undefined;
        },
        (error) => {
          if (error instanceof FetchError) this.renewal = undefined;
          throw error;
        },
      );
    return this.renewal;
  }

  private async recover({ url, reason }: FetchError): Promise<void> {
    if (!this.isProven) throw new InputError(this.form.refusal(`${url} is still a guest's page: ${reason}`));
    if (!(await this.form.isStillLoggedIn())) await this.logIn();
  }

  private async logIn(): Promise<void> {
    this.isProven = await this.form.logIn();
    this.generation++;
  }
}
