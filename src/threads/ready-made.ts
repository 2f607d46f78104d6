// The work of the commands `markdown`, `content` and `product` on a page, which is the same on every thread.
import { withinTimeLimit } from '../base/deadline.ts';
import { parse } from '../dom/document.ts';
import type { Node } from '../dom/node.ts';
import { selector } from '../extractors/selector.ts';
import type { Fields } from '../recipe/plan.ts';
import type { PageWork } from './extract-page.ts';

type Extractor = (nodes: Node[], source: string) => Fields[];

/** Each is loaded when it is used. */
const EXTRACTORS = {
  async markdown(): Promise<Extractor> {
    const { markdown } = await import('../extractors/markdown/index.ts');
    return (nodes, source) => [{ source, markdown: markdown(nodes) }].filter(hasMarkdown);
  },
  async content(): Promise<Extractor> {
    const { content } = await import('../extractors/content/index.ts');
    return (nodes, source) => nodes.map((node) => ({ source, ...content(node) })).filter(hasMarkdown);
  },
  async contentMarkdown(): Promise<Extractor> {
    const { contentReaders } = await import('../extractors/content/index.ts');
    return (nodes) => nodes.map((node) => ({ markdown: contentReaders(node).markdown() })).filter(hasMarkdown);
  },
  async product(): Promise<Extractor> {
    const { product } = await import('../extractors/product/index.ts');
    return (nodes, source) => nodes.flatMap((node) => product(node) ?? []).map((found) => ({ source, ...found }));
  },
};

const hasMarkdown = ({ markdown }: { markdown: string }) => markdown !== '';

/** Plain data, so that it can go to a thread. */
export interface ReadyMade {
  extractor: keyof typeof EXTRACTORS;
  /** A CSS selector or XPath expression for the parts of a page that are read. */
  select?: string;
}

export async function readyMadeWork(job: ReadyMade): Promise<PageWork> {
  const select = selector(job.select);
  const extract = await EXTRACTORS[job.extractor]();
  return ({ name, bytes, url, contentType, encoding: own }, { type, encoding, maxPageBytes, maxNodes, timeLimit }) =>
    withinTimeLimit(timeLimit, () => {
      const document = parse(bytes, { type, url, contentType, encoding: own ?? encoding, maxPageBytes, maxNodes });
      return { records: extract(select(document), name), warnings: [] };
    });
}
