// Crawls a site into a folder of Markdown files with front matter.
import fs from 'node:fs/promises';
import path from 'node:path';
import { yaml } from '#packages';
import { OutputError } from '../base/errors.ts';
import type { CrawlOptions } from '../crawl/options.ts';
import { preparedRecipe, RecipeCrawl } from '../crawl/recipe/crawl.ts';
import type { PageResult } from '../crawl/request.ts';
import { whole, writeOutput } from '../export/destination.ts';
import { digest } from '../export/file-names.ts';
import { preferredPathOf } from './mirror/file-names.ts';

export interface MarkdownSiteOptions extends CrawlOptions {
  folder: string;
}

export interface MarkdownSiteReport {
  files: number;
  /** The pages that show nothing, as when a script draws them. */
  empty: string[];
  failures: PageResult[];
}

const RECIPE = {
  fields: {
    title: { content: 'title' },
    author: { content: 'author' },
    date: { content: 'date' },
    language: { content: 'language' },
    markdown: { content: 'markdown' },
  },
};

export async function saveAsMarkdown(seeds: string[], given: MarkdownSiteOptions): Promise<MarkdownSiteReport> {
  const { folder, ...rest } = given;
  const options = {
    ...rest,
    seeds,
    include: rest.include ?? seeds.map(sectionOf),
    state: path.join(folder, '.tagsift'),
  };
  await makeFolder(folder);
  const crawl = await RecipeCrawl.open(await preparedRecipe(RECIPE), options);
  const names = new FileNames();
  const empty: string[] = [];
  try {
    for await (const { url, records } of crawl.results()) {
      for (const { markdown, title, ...facts } of records) {
        if (markdown === '') empty.push(url);
        const name = markdown === '' ? null : names.claim(url, markdown as string);
        if (name === null) continue;
        const known = Object.entries({ title, url, ...facts }).filter(([, value]) => value !== null);
        // Quotes keep a title such as "no" a string in every version of YAML.
        const frontMatter = yaml().stringify(Object.fromEntries(known), {
          defaultStringType: 'QUOTE_DOUBLE',
          defaultKeyType: 'PLAIN',
          lineWidth: 0,
        });
        const file = path.join(folder, name);
        await makeFolder(path.dirname(file));
        await writeOutput(whole(`---\n${frontMatter}---\n\n${markdown}\n`), { file });
      }
    }
    const failures = [...crawl.job.results('failed')];
    crawl.finish();
    return { files: names.count, empty, failures };
  } finally {
    await crawl.job.close();
  }
}

/** A glob for the folder that a page is in. `/docs` is taken for a folder, as its own would be the whole site. */
function sectionOf(seed: string): string {
  const pathname = URL.parse(seed)?.pathname ?? '/';
  return /^\/[^/.]+$/.test(pathname) ? `${pathname}/*` : pathname.replace(/[^/]*$/, '*');
}

async function makeFolder(folder: string): Promise<void> {
  try {
    await fs.mkdir(folder, { recursive: true });
  } catch (error) {
    throw new OutputError(`cannot make the folder ${folder}: ${(error as Error).message}`, { cause: error });
  }
}

class FileNames {
  /** A digest of each file's content, by its name in lower case, as some file systems ignore case. */
  private readonly taken = new Map<string, string>();

  get count(): number {
    return this.taken.size;
  }

  /** `null` for a page that has been saved under another address, as `/docs/` and `/docs/index.html` are one. */
  claim(url: string, markdown: string): string | null {
    const { folders, stem } = preferredPathOf(url, 'text/html');
    // The page's own address stands in its links to itself.
    const content = digest(markdown.replaceAll(`(${url}#`, '(#'), 16);
    const wanted = path.join(...folders.map((name) => name.replace(/\.md$/i, '_md')), stem);
    const holder = this.taken.get(wanted.toLowerCase());
    if (holder === content) return null;
    const name = holder === undefined ? wanted : `${wanted}-${digest(url)}`;
    this.taken.set(name.toLowerCase(), content);
    return `${name}.md`;
  }
}
