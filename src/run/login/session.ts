import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../base/errors.ts';
import { Semaphore } from '../../base/semaphore.ts';
import { FetchError } from '../../net/fetch-error.ts';
import type { Answered, Session } from '../../net/options.ts';
import type { LoginForm, LoginResult } from './form.ts';

/** How often one request is repeated. A short session can end again before a request has its turn. */
const MOST_REPEATS = 10;
/** The same where nothing tells an ended session from a page that turns members away, so that each costs a login. */
const MOST_BLIND_REPEATS = 3;
const FORBIDDEN = 403;
/** No site answers an ended session with a permanent redirect. */
const TEMPORARY_REDIRECTS = new Set([302, 303, 307]);

/** Logs in before the first request, and again when the session ends: once for all requests in flight. */
export class LoginSession implements Session {
  private readonly form: LoginForm;
  private readonly pause: number;
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly spacing = new Semaphore(1);
  /** Counts the logins. */
  private generation = 0;
  /** While this is set, nothing else is sent. It stays set after a refusal, so that a password is tried once. */
  private renewal: Promise<unknown> | undefined;
  private lastLogin: LoginResult = 'unknown';
  /** Whether a page has shown that the last login worked. */
  private isProven = false;
  /** Whether it was answered as one that did work. */
  private isAsBefore = false;

  /** `pause` is the least time between two requests that the scheduler does not space out. */
  constructor(form: LoginForm, pause: number) {
    this.form = form;
    this.pause = pause;
  }

  /** `send` rejects with the kind `logged-out` if it meets an ended session, and is then called again. */
  async run<Result extends Answered>(url: string, send: () => Promise<Result>): Promise<Result> {
    for (let repeats = 0; ; repeats++) {
      if (this.generation === 0) this.renew(() => this.logIn());
      while (this.renewal) {
        await this.renewal;
        await this.spacing.run(() => sleep(this.pause));
      }
      const { generation } = this;
      const sending = send().then((result) => this.unlessSentAway(url, result));
      this.inFlight.add(sending);
      try {
        const result = await sending.finally(() => this.inFlight.delete(sending));
        this.isProven ||= result.location === undefined && this.lastLogin !== 'error-shown';
        return result;
      } catch (error) {
        if (!(error instanceof FetchError && error.kind === 'logged-out')) throw error;
        const blindRepeats = error.status === FORBIDDEN ? 1 : MOST_BLIND_REPEATS;
        // Where the session is new and of no help, or alive, the fault is the page's.
        if (repeats >= (this.form.canProbe ? MOST_REPEATS : blindRepeats)) throw error;
        await this.renew(() => this.recover(error));
        if (this.generation === generation) throw error;
      }
    }
  }

  /** Some sites send a guest to their home page or to a notice. To follow that would lose the page in silence. */
  private async unlessSentAway<Result extends Answered>(url: string, result: Result): Promise<Result> {
    const { status, location } = result;
    const isInDoubt = location !== undefined && TEMPORARY_REDIRECTS.has(status) && this.form.canProbe;
    if (!isInDoubt || !this.form.covers(url) || (await this.form.isStillLoggedIn())) return result;
    throw new FetchError(url, {
      kind: 'logged-out',
      reason: 'the site redirects it, as the session has ended',
      status,
    });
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

  private async recover({ url, reason, status }: FetchError): Promise<void> {
    if (this.isProven) {
      if (!(await this.form.isStillLoggedIn())) await this.logIn();
      return;
    }
    const isPagesFault = this.isAsBefore || (this.lastLogin === 'likely' && status === FORBIDDEN);
    if (!isPagesFault) throw new InputError(this.form.refusal(`${url} is still a guest's page: ${reason}`));
  }

  private async logIn(): Promise<void> {
    const result = await this.form.logIn(this.isProven);
    if (result === 'still-logged-in') return;
    this.isAsBefore = this.isProven && result === this.lastLogin && result !== 'lacks-check';
    this.isProven = result === 'proven';
    this.lastLogin = result;
    this.generation++;
  }
}
