import { counted } from '../base/counted.ts';
import { InputError } from '../base/errors.ts';
import { jsonSchemaOf, optionsIn } from '../base/option-groups.ts';
import type { CrawlEvent } from '../crawl/events.ts';
import { CRAWL_OPTIONS, type CrawlOptions, SCOPE_OPTIONS } from '../crawl/options.ts';
import { RecipeCrawl } from '../crawl/recipe/crawl.ts';
import { prepare } from '../recipe/load.ts';
import { MCP_DEFAULTS } from './options.ts';
import { type Call, recipeArgument, type Tool, textArgument } from './tool.ts';

const USUAL_PAGES = 20;
const SCOPE = { ...SCOPE_OPTIONS, follow: CRAWL_OPTIONS.follow };
const MAIN_CONTENT = {
  fields: { url: { page: 'url' }, title: { content: 'title' }, markdown: { content: 'markdown' } },
};

type Arguments = Pick<CrawlOptions, keyof typeof SCOPE> & { url?: string; recipe?: string | object };

export const crawl: Tool<Arguments> = {
  description:
    'Fetch a page and those that "follow" or "include" lead to, obeying robots.txt. Gives each record as a line of JSON.',
  properties: {
    url: textArgument('where to start (default: "start" in the "crawl" section of the recipe)'),
    recipe: recipeArgument("as for extract (default: each page's URL, title and main content as Markdown)"),
    ...jsonSchemaOf(SCOPE).properties,
    maxPages: { type: 'integer', minimum: 1, description: 'stop after this many pages', default: USUAL_PAGES },
  },
  required: [],
  sendsForms: true,
  async run(given, call) {
    const { access, result } = call;
    const { maxPages: mostPages = MCP_DEFAULTS.maxPages, crawlTimeout = MCP_DEFAULTS.crawlTimeout } = access.options;
    const maxPages = Math.min(given.maxPages ?? USUAL_PAGES, mostPages);
    const recipe = await prepare(given.recipe ?? MAIN_CONTENT);
    const timeUp = crawlTimeout > 0 ? [AbortSignal.timeout(Math.ceil(crawlTimeout))] : [];
    const run = await RecipeCrawl.open(recipe, {
      ...optionsIn(SCOPE, given),
      ...access.crawlOptions(recipe, call.rendering),
      seeds: given.url,
      maxPages,
      signal: AbortSignal.any([call.signal, ...timeUp]),
      onWarning: result.warn,
      onEvent: (event) => warnOf(event, call),
    });
    try {
      const tally: Tally = { pages: 0, records: 0 };
      await gather(run, tally, call).catch((error) => {
        if (!timeUp[0]?.aborted || error !== timeUp[0].reason) throw error;
        result.note(`The crawl is incomplete: it was stopped after ${crawlTimeout / 1000} s.`);
      });
      if (tally.pages === 0 && tally.firstMiss) throw new InputError(tally.firstMiss);
      const { failed, queued, limits } = run.job.summary();
      result.note(`${counted(tally.records, 'record')} from ${counted(tally.pages, 'page')}; ${failed} failed.`);
      if (limits.includes('maxPages')) {
        result.note(
          `It stopped at ${counted(maxPages, 'page')}, with ${queued} more queued. \`maxPages\` may be up to ${mostPages}.`,
        );
      }
    } finally {
      await run.close();
    }
  },
};

interface Tally {
  pages: number;
  records: number;
  firstMiss?: string;
}

async function gather(run: RecipeCrawl, tally: Tally, { result, onProgress }: Call): Promise<void> {
  for await (const { url, from, outcome, reason, records } of run.results()) {
    for (const record of records) result.writeValue(record);
    tally.records += records.length;
    if (outcome === 'done') onProgress(++tally.pages);
    if (outcome === 'failed' || (outcome === 'skipped' && from === undefined)) {
      tally.firstMiss ??= `${url}: ${reason}`;
      result.warn(`${url}: ${reason}`);
    }
    if (result.isFull) return;
  }
  for (const { message } of run.finish().suspicions) result.warn(message);
}

function warnOf(event: CrawlEvent, { result }: Call): void {
  if (event.type === 'warning') result.warn(event.url ? `${event.url}: ${event.message}` : event.message);
}
