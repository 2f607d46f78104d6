// What the library exports. The server loads with the first call.
import { codeOption, type OptionsOf, option } from '../base/option-groups.ts';
import type { ClientOptions } from '../net/options.ts';

export const WORKBENCH_OPTIONS = {
  /** The recipe's file, which need not exist yet. Default: the current folder's unsaved work, or a new `recipe.yaml`. */
  recipe: option('string'),
  /** Default: any free port. */
  port: option('port', '--port <number>', 'listen on this port (default: any free one)'),
  /** Requests nothing: URLs are read from the crawler's cache, and pages show without their styles and images. */
  offline: option(
    'boolean',
    '--offline',
    "request nothing: read URLs from the crawler's cache, and fetch no styles or images",
  ),
  /** Files of plug-ins. */
  plugins: option('strings'),
  /** @internal Is applied to each message that the page is sent. */
  reword: codeOption<(message: string) => string>('a function'),
};

export interface WorkbenchOptions extends ClientOptions, OptionsOf<typeof WORKBENCH_OPTIONS> {}

export interface Workbench {
  /** The address to open, with its token. */
  url: string;
  close(): Promise<void>;
}

/** Starts the workbench's server on loopback. */
export async function startWorkbench(options: WorkbenchOptions = {}): Promise<Workbench> {
  return (await import('./server.ts')).listen(options);
}
