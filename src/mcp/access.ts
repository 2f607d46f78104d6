// An agent may be steered by any page that it has read, so its URLs and recipes have only the rights that the user gave.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError, UsageError } from '../base/errors.ts';
import { optionsIn } from '../base/option-groups.ts';
import { describeError } from '../base/system-error.ts';
import { type CrawlOptions, JOB_OPTIONS } from '../crawl/options.ts';
import { openDownloads } from '../input/downloads.ts';
import { readPageFile } from '../input/file.ts';
import type { InputOptions } from '../input/options.ts';
import { asInputError, type Page } from '../input/page.ts';
import { HttpClient } from '../net/client.ts';
import { CLIENT_OPTIONS } from '../net/options.ts';
import { PageFetcher } from '../net/page.ts';
import type { RenderOptions } from '../net/render/options.ts';
import { hasCredentials } from '../net/request-headers.ts';
import { variablesIn } from '../net/steps/variables.ts';
import type { Recipe } from '../recipe/recipe.ts';
import { withLogin } from '../run/login/index.ts';
import type { LoginOptions } from '../run/options.ts';
import type { McpOptions } from './options.ts';

export class Access {
  readonly options: McpOptions;
  /** Each as it was named, and with its links resolved. */
  private readonly folders: string[];

  constructor(options: McpOptions) {
    const { auth, headers, credentialUrls = [], allowFiles = [] } = options;
    if (hasCredentials({ auth, headers }) && credentialUrls.length === 0) {
      throw new UsageError(
        'an agent chooses the URLs, so name the origins that get the credentials with `credentialUrls`',
      );
    }
    // Without this list, the credentials would go to whichever URL is asked for.
    this.options = { ...options, namedUrls: [] };
    this.folders = allowFiles.flatMap((folder) => [path.resolve(folder), realFolder(folder)]);
    // Wrong options are refused at the start, and not at the first call.
    this.client();
  }

  /** `address` is a URL or a path. A URL is read after the recipe's login, if it has one. */
  async page(
    address: string,
    rendering: RenderOptions,
    signal: AbortSignal,
    warn: (message: string) => void,
    recipe?: Recipe<unknown>,
  ): Promise<Page> {
    if (!/^[a-z][a-z\d+.-]+:/i.test(address) || /^file:/i.test(address)) return this.file(address);
    const { chromium, perHost } = this.options;
    if (recipe?.crawl?.login) {
      this.checkVariables(recipe.crawl.login);
      const options = { ...optionsIn(CLIENT_OPTIONS, this.options), ...rendering, chromium, signal, onWarning: warn };
      const downloads = await openDownloads(
        [{ name: address, address }],
        withLogin<InputOptions & LoginOptions>(recipe, options),
      );
      const page = await downloads.next().finally(() => downloads.close());
      if (page.warning) warn(page.warning);
      return page;
    }
    const fetcher = await PageFetcher.open(this.client(warn), { ...rendering, chromium, perHost, signal });
    const page = await fetcher.read(address, warn).finally(() => fetcher.close());
    return { ...page, name: page.url, contentType: page.contentType ?? undefined };
  }

  /** The user's part of a crawl's options. It has no state and downloads no files, so it writes nothing. */
  crawlOptions(recipe: Recipe<unknown>, rendering: RenderOptions): CrawlOptions {
    this.checkVariables([recipe.crawl?.login, recipe.crawl?.start]);
    const own = optionsIn(JOB_OPTIONS, this.options);
    return { ...own, ...rendering, seedsAreFound: true, files: false };
  }

  private checkVariables(part: object): void {
    const barred = variablesIn(JSON.stringify(part)).find((name) => !this.options.allowVars?.includes(name));
    if (barred)
      throw new UsageError(`the variable ${barred} may not be used; the user can allow it with \`allowVars\``);
  }

  /** Each call has its own, so that no cookie outlives it. */
  private client(onWarning = this.options.onWarning): HttpClient {
    return new HttpClient({ ...optionsIn(CLIENT_OPTIONS, this.options), onWarning });
  }

  private file(address: string): Page {
    const refusal = new UsageError(
      'give an http: or https: URL; a file is read only in a folder that the user allows with `allowFiles`',
    );
    const checked = (file: string) => {
      if (this.folders.some((folder) => file.startsWith(path.join(folder, path.sep)))) return file;
      throw refusal;
    };
    try {
      const named = /^file:/i.test(address) ? fileURLToPath(address) : path.resolve(this.folders[0] ?? '', address);
      // The name comes first, so that no message tells whether a file outside exists.
      const file = checked(fs.realpathSync(checked(named)));
      const options = { url: pathToFileURL(file).href, maxPageBytes: this.options.maxPageBytes };
      const page = fs.statSync(file).isFile() && readPageFile(file, options);
      if (page) return page;
      throw new InputError('this is no file of one page');
    } catch (error) {
      throw error === refusal ? error : asInputError(error);
    }
  }
}

function realFolder(folder: string): string {
  try {
    fs.opendirSync(folder).closeSync();
    return fs.realpathSync(folder);
  } catch (error) {
    throw new UsageError(`cannot use the folder ${folder}: ${describeError(error)}`);
  }
}
