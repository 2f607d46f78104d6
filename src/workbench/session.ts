import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { defaultStateFolder } from '../crawl/settings.ts';
import type { Exporter } from '../export/exporter.ts';
import { BUILT_IN_EXPORTERS } from '../export/formats.ts';
import { loadPlugin, type Plugin } from '../plugins/index.ts';
import { prepare } from '../recipe/load.ts';
import { urlOfStart } from '../recipe/native/start.ts';
import { commandsFor } from './command.ts';
import { Engine } from './engine/engine.ts';
import type { Records } from './engine/tasks.ts';
import { EXAMPLE_RECIPE, EXAMPLE_URL } from './example.ts';
import type { WorkbenchOptions } from './index.ts';
import { Network } from './network.ts';
import { Pages } from './pages.ts';
import type { AnswerOf, PageInfo, Preview, RepairReview, RequestOf, SessionState } from './protocol.ts';
import { RecipeFile } from './recipe-file.ts';
import { Run, type RunPlan } from './run.ts';

/** All that one workbench holds. It outlives a reload of the page. */
export class Session {
  readonly file: RecipeFile;
  readonly pages: Pages;
  readonly exporters: Exporter[];
  engine!: Engine;
  private readonly network: Network;
  private readonly plugins: Plugin[];
  /** The text last seen in the editor. */
  private draft: string;
  private run: Run | undefined;

  static async open(options: WorkbenchOptions): Promise<Session> {
    const { plugins = [] } = options;
    const session = new Session(options, await Promise.all(plugins.map(loadPlugin)));
    if (options.recipe === undefined) await session.pages.fetch(EXAMPLE_URL);
    session.engine = await Engine.start(plugins, () => session.pages.shared());
    return session;
  }

  private constructor(options: WorkbenchOptions, plugins: Plugin[]) {
    this.plugins = plugins;
    this.exporters = plugins.flatMap((plugin) => plugin.exporters ?? []);
    this.file = new RecipeFile(options.recipe);
    this.draft = options.recipe === undefined ? EXAMPLE_RECIPE : (this.file.state().saved?.text ?? '');
    this.network = new Network(options, () => path.join(this.file.folder, defaultStateFolder(this.file.path)));
    this.pages = new Pages(this.network);
  }

  async state(viewPath: string): Promise<SessionState> {
    const recipe = await prepare(this.draft, { plugins: this.plugins }).catch(() => undefined);
    const start = recipe?.crawl?.start.map(urlOfStart)[0];
    return {
      file: this.file.state(),
      draft: this.draft,
      pages: this.pages.list(),
      start,
      formats: this.formats(),
      viewPath,
    };
  }

  preview(request: RequestOf<'preview'>): Promise<Preview> {
    this.draft = request.text;
    return this.engine.call('preview', request);
  }

  /** A page that a crawl or the recipe named is trusted no further than a link. */
  fetchPage({ url, isCrawled }: RequestOf<'fetchPage'>): Promise<PageInfo> {
    return this.pages.fetch(url, isCrawled ? this.pages.addresses() : [url]);
  }

  async process(text: string): Promise<Run> {
    const plan = await this.plan(text);
    this.stop();
    this.run = new Run(plan, this.network, this.engine);
    return this.run;
  }

  stop(): null {
    this.run?.stop();
    return null;
  }

  async records(source: 'preview' | 'run', text: string): Promise<Records> {
    if (source !== 'run') return this.engine.call('records', { text });
    if (!this.run) throw new UsageError('there is no crawl yet; press Process');
    return { batches: [...this.run.batches], columns: this.run.columns };
  }

  async command({ text, format }: RequestOf<'command'>): Promise<AnswerOf<'command'>> {
    const extension = this.formats().find(({ name }) => name === format)?.extension;
    const output = { format, extension };
    return { command: commandsFor(await this.plan(text), this.file.path, output, this.network.options) };
  }

  snapshot(): Promise<{ message: string }> {
    return this.engine.call('snapshot', { file: this.file.path, named: this.pages.addresses() });
  }

  repair({ text }: RequestOf<'repair'>): Promise<RepairReview> {
    return this.engine.call('repair', { file: this.file.path, text });
  }

  async close(): Promise<void> {
    this.stop();
    await this.engine.close();
    this.network.close();
  }

  /** The recipe's own `start`, or else the loaded pages. */
  private async plan(text: string): Promise<RunPlan> {
    const recipe = await prepare(text, { plugins: this.plugins });
    const named = this.pages.addresses();
    if (recipe.crawl?.start.length) return { recipe, seeds: recipe.crawl.start, named, files: [] };
    const files = this.pages.shared().filter(({ url }) => url === undefined);
    if (named.length + files.length === 0) throw new UsageError('load a page first');
    return { recipe, seeds: named, named, files };
  }

  private formats(): SessionState['formats'] {
    const all = [...BUILT_IN_EXPORTERS, ...this.exporters];
    return all.map(({ name, extensions }) => ({ name, extension: extensions?.[0] ?? '.txt' }));
  }
}
