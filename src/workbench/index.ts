// What the library exports. The server loads with the first call.
import type { ClientOptions } from '../net/options.ts';

export interface WorkbenchOptions extends ClientOptions {
  /** The recipe's file, which need not exist yet. Default: a new `recipe.yaml` in the current folder. */
  recipe?: string;
  /** Default: any free port. */
  port?: number;
  /** Requests nothing: URLs are read from the crawler's cache, and pages show without their styles and images. */
  offline?: boolean;
  /** Files of plug-ins. */
  plugins?: readonly string[];
  /** @internal Is applied to each message that the page is sent. */
  reword?: (message: string) => string;
}

export interface Workbench {
  /** The address to open, with its token. */
  url: string;
  close(): Promise<void>;
}

/** Starts the workbench's server on loopback. */
export async function startWorkbench(options: WorkbenchOptions = {}): Promise<Workbench> {
  return (await import('./server.ts')).listen(options);
}
