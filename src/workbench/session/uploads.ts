import { Readable } from 'node:stream';
import { InputError } from '../../base/errors.ts';
import { streamPages } from '../../input/file.ts';
import type { Page } from '../../input/index.ts';

const MOST_PAGES = 30;

/** The pages of a file, read as the commands read it. Of an archive, only the first few. */
export async function uploadedPages(name: string, bytes: Buffer, maxPageBytes: number | undefined) {
  if (bytes.length === 0) throw new InputError('it is empty');
  const pages: Page[] = [];
  let failure: InputError | undefined;
  for await (const page of streamPages(name, Readable.from([bytes]), { maxPageBytes })) {
    if ('error' in page) failure ??= page.error;
    else if (pages.length === MOST_PAGES) return { pages, warning: `only its first ${MOST_PAGES} pages were loaded` };
    else pages.push(page);
  }
  if (pages.length === 0) throw failure ?? new InputError('it holds no page');
  return { pages, warning: failure?.message };
}
