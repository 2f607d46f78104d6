import { TagsiftError, UsageError } from '../base/errors.ts';
import { errorCode } from '../base/system-error.ts';
import { escapeForTerminal } from '../base/terminal.ts';
import { withFlags } from './flag-names.ts';

export const ExitStatus = { problem: 1, usage: 2, io: 3, internal: 70 } as const;

const CLEAR_LINE = '\r\x1b[K';
let statusShown = false;

/** The process ends with the highest status that was raised. */
export function raiseStatus(status: (typeof ExitStatus)[keyof typeof ExitStatus]): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status);
}

/** Prints to stderr, above the status line. Messages quote pages and file names, so controls are always escaped. */
export function printMessage(text: string): void {
  clearStatus();
  writeError(`${escapeForTerminal(withFlags(text))}\n`);
}

/** `about` is the input that the message concerns, if any. */
export function warn(message: string, about?: string): void {
  printMessage(`warning: ${prefix(about)}${message}`);
}

/** Reports an error, and sets the exit status that goes with its kind. */
export function reportError(error: TagsiftError, about?: string): void {
  printMessage(`error: ${prefix(about)}${error.message}`);
  raiseStatus(error instanceof UsageError ? ExitStatus.usage : ExitStatus.io);
}

/** Reports what ended the command. Only an error that nobody foresaw shows its stack. */
export function reportFatal(error: unknown): void {
  if (error instanceof TagsiftError) {
    // The reader has all that it wants, as with `| head`.
    if (errorCode(error.cause) !== 'EPIPE') reportError(error);
    return;
  }
  printMessage(`internal error: ${error instanceof Error ? error.stack : String(error)}`);
  raiseStatus(ExitStatus.internal);
}

/** Shows one line on a terminal, in place of the last such line. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
  const width = (process.stderr.columns || 80) - 1;
  writeError(
    CLEAR_LINE +
      escapeForTerminal(text)
        .replace(/[\t\n]/g, ' ')
        .slice(0, width),
  );
  statusShown = true;
}

export function clearStatus(): void {
  if (statusShown) writeError(CLEAR_LINE);
  statusShown = false;
}

function prefix(about: string | undefined): string {
  return about === undefined ? '' : `${about.replaceAll('\n', '\\n')}: `;
}

function writeError(text: string): void {
  // With stderr closed there is nobody left to tell, and the work goes on.
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => {});
  process.stderr.write(text);
}
