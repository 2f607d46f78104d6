import fs from 'node:fs';
import path from 'node:path';
import { InputError, TagsiftError, UsageError } from '../../base/errors.ts';
import type { Exporter } from '../../export/exporter.ts';
import { BUILT_IN_EXPORTERS } from '../../export/formats.ts';
import { loadPlugin, type Plugin } from '../../plugins/index.ts';
import { prepare } from '../../recipe/load.ts';
import { commandsFor } from '../command.ts';
import { Engine } from '../engine/engine.ts';
import type { Records } from '../engine/tasks.ts';
import { EXAMPLE_RECIPE, EXAMPLE_URL } from '../example.ts';
import type { WorkbenchOptions } from '../index.ts';
import { Network } from '../network.ts';
import {
  type AnswerOf,
  type Edit,
  EXAMPLE_HEADING,
  type Fetching,
  type Origin,
  type PageInfo,
  type RepairReview,
  type RequestOf,
  type RowSource,
  type SessionState,
} from '../protocol.ts';
import type { RunPlan } from '../run/crawl.ts';
import type { Run } from '../run/run.ts';
import { Changes } from './changes.ts';
import { Credentials } from './credentials.ts';
import { type NewPage, tabName } from './pages.ts';
import { fileIn, freeFileIn, recipesIn } from './recipe-file.ts';
import { stateFolderOf, unfinishedIn } from './store.ts';
import { uploadedPages } from './uploads.ts';
import { Work } from './work.ts';

type Wanted = Pick<NewPage, 'isTyped' | 'role'> & { address: string };

/** One workbench: the work on the recipe that is open, and what that is done with. The tabs only show it. */
export class Session {
  readonly changes = new Changes();
  readonly credentials = new Credentials();
  readonly exporters: Exporter[];
  readonly folder: string;
  engine!: Engine;
  work!: Work;
  private readonly network: Network;
  private readonly plugins: Plugin[];

  static async start(options: WorkbenchOptions): Promise<Session> {
    const { plugins = [], recipe } = options;
    const session = new Session(options, await Promise.all(plugins.map(loadPlugin)));
    const { folder } = session;
    const name = recipe === undefined ? unfinishedIn(folder)[0] : path.basename(recipe);
    session.engine = await Engine.start(plugins, () => session.work.pages.shared());
    try {
      await (name === undefined
        ? session.begin(freeFileIn(folder), EXAMPLE_RECIPE)
        : session.begin(path.join(folder, name)));
    } catch (error) {
      await session.close();
      throw error;
    }
    return session;
  }

  private constructor(options: WorkbenchOptions, plugins: Plugin[]) {
    this.plugins = plugins;
    this.exporters = plugins.flatMap((plugin) => plugin.exporters ?? []);
    this.folder = path.resolve(path.dirname(options.recipe ?? '.'));
    this.network = new Network(options, () => stateFolderOf(this.work.draft.path));
  }

  state(): Omit<SessionState, 'viewPath'> {
    const { file, draft, pages, runs, fetching, notKept } = this.work;
    return {
      revision: this.changes.revision,
      file,
      draft: draft.state(),
      pages: pages.list(),
      earlierRuns: runs.listEarlier(),
      fetching,
      notKept: notKept === undefined ? undefined : { reason: notKept },
      formats: this.formats(),
    };
  }

  recipes(): string[] {
    const names = new Set([...recipesIn(this.folder), ...unfinishedIn(this.folder)]);
    names.delete(this.work.file.name);
    return [...names].sort();
  }

  async open(name: string | undefined): Promise<void> {
    const old = this.work;
    old.runs.requireIdle();
    const isTaken = (file: string) =>
      file === old.draft.path || fs.existsSync(file) || fs.existsSync(stateFolderOf(file));
    const file = name === undefined ? freeFileIn(this.folder, isTaken) : fileIn(this.folder, name);
    if (file === old.draft.path) return;
    await this.begin(file);
    await old.close();
  }

  async fetchPage({ url, isCrawled, role }: RequestOf<'fetchPage'>, signal?: AbortSignal): Promise<PageInfo> {
    const { work } = this;
    return work.addPage(
      await this.fetched({ address: url, isTyped: !isCrawled, role }, work.draft.text, work.fetching, signal),
    );
  }

  async refetch(fetching: Fetching | undefined, signal: AbortSignal, text = this.work.draft.text): Promise<null> {
    const { work } = this;
    const fresh: NewPage[] = [];
    for (const { address, isTyped, role, name } of work.pages.all()) {
      if (address === undefined || role === 'crawled') continue;
      const page = this.fetched({ address, isTyped, role }, text, fetching ?? work.fetching, signal);
      fresh.push(
        await page.catch((cause) =>
          Promise.reject(cause instanceof InputError ? new InputError(`${name}: ${cause.message}`) : cause),
        ),
      );
    }
    // All or none, so that a way of fetching that fails changes nothing.
    if (fetching) work.setFetching(fetching);
    for (const page of fresh) work.pages.add(page);
    return null;
  }

  async upload(name: string, bytes: Buffer, contentType: string | undefined): Promise<PageInfo & { warning?: string }> {
    const { pages, warning } = await uploadedPages(name, bytes, this.network.options.maxPageBytes);
    const added: PageInfo[] = [];
    // Pasted text is UTF-8 by now, whatever it declares.
    for (const page of pages) added.push(this.work.addPage({ ...page, ...(contentType && { contentType }) }));
    return { ...added[0], warning };
  }

  async logIn({ text, form, values }: RequestOf<'logIn'>, signal: AbortSignal): Promise<Edit> {
    const { vars, origins } = this.credentials;
    try {
      const edited = await this.credentials.withLogin(text, form, values);
      await this.refetch(undefined, signal, edited);
      const { pages } = this.work;
      for (const { id, url } of pages.list()) if (url === form.url) pages.close(id);
      const next =
        pages.list().length > 0 ? 'The recipe has variables in the place of what you entered.' : 'Now load a page.';
      return { text: edited, message: `Logged in. ${next}` };
    } catch (error) {
      Object.assign(this.credentials, { vars, origins });
      throw error;
    }
  }

  async process(text: string): Promise<null> {
    return this.work.process(await this.plan(text));
  }

  run(): Run {
    const { current } = this.work.runs;
    if (current) return current;
    throw new UsageError('there is no crawl yet; press Process');
  }

  async records(source: RowSource, text: string): Promise<Records> {
    if (typeof source === 'object') return this.work.runs.findEarlier(source.earlier).shownRecords();
    return source === 'run' ? this.run().records(text) : this.engine.call('records', { text });
  }

  /** Opens the page as the crawl read it, since the site may have another record in that place by now. */
  async crawledOrigin({ page, index, column }: RequestOf<'crawledOrigin'>): Promise<Origin> {
    const { text, record, pages } = this.run().sourcesOf(page, index);
    const { maxPageBytes } = this.network.options;
    const shared = pages.map((one, place) => ({ ...one, id: -1 - place, kind: 'fetched' as const, maxPageBytes }));
    const { isVisited, ...origin } = await this.engine.call('findOrigin', { text, record, index, column }, shared);
    const found = pages[-1 - origin.page];
    const same = this.work.pages
      .all()
      .find(({ url, bytes }) => url === found.url && Buffer.compare(bytes, found.bytes) === 0);
    const name = found.address === undefined ? found.name : tabName(found.address);
    return { ...origin, page: (same ?? this.work.pages.add({ ...found, name, role: 'crawled', isVisited })).id };
  }

  async mendPrice({ text, column }: RequestOf<'mendPrice'>): Promise<Edit> {
    const { page, samples = [] } = (await this.run().wrongPrices()).find((one) => one.column === column) ?? {};
    if (!page) throw new UsageError(`"${column}" has no old prices in this crawl`);
    return this.engine.call('mendPrice', { text, column, page: page.id }, [
      ...this.work.pages.shared(),
      ...samples,
      page,
    ]);
  }

  async command({ text, format, bom }: RequestOf<'command'>): Promise<AnswerOf<'command'>> {
    const extension = this.formats().find(({ name }) => name === format)?.extension;
    const plan = await this.plan(text);
    const options = { ...this.network.options, credentialUrls: this.credentials.origins };
    return commandsFor(await this.compiled(text), plan, this.work.draft.path, { format, extension, bom }, options);
  }

  snapshot({ force }: RequestOf<'snapshot'>): Promise<AnswerOf<'snapshot'>> {
    const { draft, pages } = this.work;
    return this.engine.call('snapshot', { file: draft.path, named: pages.named(), force });
  }

  /** It is the site as it is now that the recipe must work on. */
  async repair({ text }: RequestOf<'repair'>, signal: AbortSignal): Promise<RepairReview> {
    await this.refetch(undefined, signal, text).catch((cause) => {
      throw cause instanceof TagsiftError
        ? new InputError(`a repair needs the pages as they are now: ${cause.message}`)
        : cause;
    });
    return this.engine.call('repair', { file: this.work.draft.path, text });
  }

  async close(): Promise<void> {
    await this.work?.close();
    await this.engine.close();
    this.network.close();
  }

  private async begin(file: string, blank = ''): Promise<void> {
    const { network, engine, credentials } = this;
    const parts = { network, engine, credentials, compile: (text: string) => this.compiled(text) };
    this.work = new Work(file, blank, parts, this.changes.note);
    const { draft, pages } = this.work;
    if (draft.text.startsWith(EXAMPLE_HEADING) && pages.list().length === 0) await this.fetchPage({ url: EXAMPLE_URL });
    this.changes.note();
  }

  /** An address that a page or the recipe gave is trusted no further than a link. */
  private async fetched(wanted: Wanted, text: string, fetching: Fetching, signal?: AbortSignal): Promise<NewPage> {
    const named = wanted.isTyped ? [wanted.address] : this.work.pages.named();
    const access = { named, login: await this.credentials.loginOf(text), loginOrigins: this.credentials.origins };
    const page = await this.network.fetchPage(wanted.address, access, fetching, signal);
    return { ...page, ...wanted, name: tabName(page.url) };
  }

  private compiled(text: string) {
    return prepare(text, { plugins: this.plugins });
  }

  /** The saved pages, and the recipe's own `start` or else the loaded addresses. */
  private async plan(text: string): Promise<RunPlan> {
    const { pages, fetching } = this.work;
    const recipe = await this.compiled(text);
    const plan = {
      text,
      named: pages.named(),
      fetching,
      filesFolder: path.relative('.', path.join(this.folder, 'files')),
    };
    const own = pages.all().filter(({ role }) => role === undefined);
    const files = own.filter(({ address }) => address === undefined);
    if (recipe.crawl?.start.length) return { ...plan, seeds: [], files };
    if (own.length === 0) throw new UsageError('load a page first');
    const seeds = own.flatMap(({ address }) => address ?? []);
    return { ...plan, seeds, files };
  }

  private formats(): SessionState['formats'] {
    const all = [...BUILT_IN_EXPORTERS, ...this.exporters];
    return all.map(({ name, extensions }) => ({ name, extension: extensions?.[0] ?? '.txt' }));
  }
}
