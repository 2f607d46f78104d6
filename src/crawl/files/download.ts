// One request for a file: its body goes to a draft, which gets its name once it is whole.
import { setMaxListeners } from 'node:events';
import { describeBytes, LONGEST_TIMER } from '../../base/limits.ts';
import { explained } from '../../base/state-file.ts';
import { parse } from '../../dom/document.ts';
import { barrierOn, isLoginUrl } from '../../extractors/barrier.ts';
import { isWholeRange } from '../../net/body.ts';
import { isChallenge } from '../../net/challenge.ts';
import { timeoutFailure } from '../../net/failures.ts';
import { CUT_OFF, FetchError } from '../../net/fetch-error.ts';
import type { Fetch } from '../../net/fetcher.ts';
import type { HttpResponse } from '../../net/messages.ts';
import { isHtmlType, startsAsHtml } from '../../net/not-a-page.ts';
import { type LoginCheck, showsLoginForm } from '../../net/steps/logged-in.ts';
import type { CrawlRequest } from '../request.ts';
import type { Draft } from './draft.ts';
import { type FileFolder, lastSegment, validatorsFor } from './folder.ts';

export interface DownloadSettings {
  fetch: Fetch;
  folder: FileFolder;
  maxFileBytes: number;
  /** Milliseconds for the answer, and again for each further piece of it. */
  timeout: number;
  revalidates: boolean;
  login: LoginCheck | undefined;
}

/** Either where the request redirects, or the file's path. */
export type FileAnswer = { status: number; location?: string; path?: string };

const PIECE_BYTES = 64 * 1024;
const NOT_MODIFIED = 304;
const PARTIAL = 206;
/** Accepted and No Content. */
const WITHOUT_FILE = new Set([202, 204]);
/** An extension other than those of pages and of the programs that make them. */
const FILE_EXTENSION = /\.(?![sx]?html?$|php\d?$|as[ph]x?$|jsp$|cfm$|cgi$|pl$|do$|action$)[a-z][a-z\d]{1,4}$/i;

/** `original` is the URL in the record, from which `request` may have been redirected. A failure is a `FetchError`. */
export async function downloadFile(
  request: CrawlRequest,
  original: string,
  settings: DownloadSettings,
  signal: AbortSignal,
): Promise<FileAnswer> {
  const { folder, maxFileBytes, revalidates } = settings;
  const { url, from } = request;
  const earlier = revalidates ? folder.saved(original) : undefined;
  const watchdog = new Watchdog(url, settings.timeout, signal);
  let draft: Draft | undefined;
  try {
    const response = await settings.fetch({
      ...{ url, from, headers: { accept: '*/*' }, maxBytes: maxFileBytes, signal: watchdog.signal },
      deadline: Number.POSITIVE_INFINITY,
      validators: earlier?.isUntouched ? validatorsFor(earlier, url) : undefined,
      destination() {
        draft?.remove();
        const own = folder.draft();
        draft = own;
        return (piece) => {
          own.write(piece);
          watchdog.notePiece(piece);
        };
      },
    });
    const { status, location } = response;
    if (location !== undefined) return { status, location };
    if (status === NOT_MODIFIED && earlier) return { status, path: folder.pathOf(earlier) };
    checkIsFile(response, original, draft as Draft, settings.login);
    await draft?.finish();
    return { status, path: folder.pathOf(folder.publish(draft as Draft, original, response)) };
  } catch (error) {
    if (signal.aborted) throw error;
    if (error instanceof FetchError) throw error.kind === 'too-large' ? tooLarge(url, maxFileBytes) : error;
    // A full disk is no fault of this file, and ends the crawl.
    return explained(folder.root, () => {
      throw error;
    });
  } finally {
    watchdog.stop();
    draft?.remove();
  }
}

function tooLarge(url: string, limit: number): FetchError {
  const reason = `the file is over the limit of ${describeBytes(limit)}; raise it with \`maxFileBytes\``;
  return new FetchError(url, { kind: 'too-large', reason });
}

/** Sites answer with a login, a challenge or an error page under status 200, which must not replace the file. */
function checkIsFile(response: HttpResponse, original: string, draft: Draft, login: LoginCheck | undefined): void {
  const { url, status, contentType, headers } = response;
  const refusal = (what: string, retryable = false) =>
    new FetchError(url, {
      kind: 'status',
      status,
      retryable,
      reason: `the site answered with ${what} in place of the file`,
    });
  if (isChallenge(response)) throw refusal('a challenge for robots');
  if (WITHOUT_FILE.has(status)) throw refusal(`HTTP ${status}`);
  if (status === PARTIAL && !isWholeRange(response)) throw new FetchError(url, CUT_OFF);
  if (!isHtmlType(contentType) || /^\s*attachment/i.test(String(headers['content-disposition']))) return;
  const start = draft.start;
  if (login && showsLoginForm({ url, contentType, body: start }, login))
    throw new FetchError(url, { ...refusal('its login form'), kind: 'logged-out' });
  // Scripts that send a file often forget its type.
  if (!startsAsHtml(start)) return;
  const barrier = url !== original && isLoginUrl(url) ? 'login' : barrierOn(parse(start, { contentType }))?.kind;
  if (barrier) throw refusal(barrier === 'login' ? 'a login' : 'a challenge for robots');
  if (FILE_EXTENSION.test(lastSegment(original))) throw refusal('an HTML page');
}

/** Ends a download that stalls. A page's timeout is for all of it, which a large file would never meet. */
class Watchdog {
  private readonly controller = new AbortController();
  private readonly crawl: AbortSignal;
  private readonly timer: NodeJS.Timeout;
  private bytes = 0;

  constructor(url: string, timeout: number, crawl: AbortSignal) {
    const stall = () => this.controller.abort(new FetchError(url, timeoutFailure(timeout)));
    crawl.throwIfAborted();
    this.crawl = crawl;
    this.timer = setTimeout(stall, Math.min(timeout || LONGEST_TIMER, LONGEST_TIMER));
    setMaxListeners(0, crawl);
    crawl.addEventListener('abort', this.onAbort);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  notePiece(piece: Buffer): void {
    this.bytes += piece.length;
    if (this.bytes >= PIECE_BYTES) this.timer.refresh();
    this.bytes %= PIECE_BYTES;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.crawl.removeEventListener('abort', this.onAbort);
  }

  private readonly onAbort = () => this.controller.abort(this.crawl.reason);
}
