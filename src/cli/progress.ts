import { clearStatus, showStatus } from './report.ts';

const QUIET_MS = 1000;
const REDRAW_MS = 200;

/**
 * Once a run has taken a second, keeps `describe()` on the terminal's last line. Gives the function that ends this.
 * Data that goes to the terminal is progress enough.
 */
export function showProgress(describe: (seconds: number) => string, { output }: { output?: string }): () => void {
  const start = Date.now();
  const timer = setInterval(() => {
    const elapsed = Date.now() - start;
    if (elapsed >= QUIET_MS && (output !== undefined || !process.stdout.isTTY)) showStatus(describe(elapsed / 1000));
  }, REDRAW_MS).unref();
  return () => {
    clearInterval(timer);
    clearStatus();
  };
}
