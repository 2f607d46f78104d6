// What the commands of the ready-made extractors share.
import type { Command } from 'commander';
import { parse } from '../dom/document.ts';
import type { Node } from '../dom/node.ts';
import type { Fields } from '../export/exporter.ts';
import { selector } from '../extractors/selector.ts';
import {
  addInputOptions,
  addInputType,
  addOutputOptions,
  INPUTS_HELP,
  type InputFlags,
  type OutputFlags,
} from './options.ts';
import { mapPages, parseOptions } from './pages.ts';
import { protectInputs } from './protect-inputs.ts';
import { ExitStatus, raiseStatus, warn } from './report.ts';

export interface ExtractorFlags extends InputFlags, OutputFlags {
  select?: string;
}

export function addExtractorOptions(command: Command, defaultFormat: string): void {
  command
    .argument('[input...]', INPUTS_HELP)
    .option('-s, --select <selector>', 'read only what this CSS selector or XPath expression finds');
  addOutputOptions(addInputType(addInputOptions(command)), defaultFormat);
}

/** A batch for each page, made from its selected nodes. A run that gives no record at all exits with 1. */
export function extractFromPages<Batch extends { records: Fields[] }>(
  inputs: string[],
  flags: ExtractorFlags,
  extract: (nodes: Node[], source: string) => Batch,
): AsyncGenerator<Batch> {
  protectInputs(inputs, flags);
  const select = selector(flags.select);
  async function* batches() {
    let records = 0;
    yield* mapPages(inputs, flags, (page) => {
      const batch = extract(select(parse(page.bytes, parseOptions(page, flags))), page.name);
      records += batch.records.length;
      return { source: page.name, ...batch };
    });
    if (records === 0) raiseStatus(ExitStatus.problem);
  }
  return batches();
}

/** Warns, once in a run, that URLs stay relative for want of the page's address. */
export function relativeUrlWarner(): (nodes: Node[], found: { url: string | null }[], source: string) => void {
  let hasWarned = false;
  return ([node], found, source) => {
    if (hasWarned || node?.document.baseUrl !== null || found.every(({ url }) => url !== null)) return;
    hasWarned = true;
    warn('relative URLs stay as written; give the address of the page with --url', source);
  };
}

/** A URL for a line of its own. Browsers ignore the tabs and line breaks in one. */
export function urlLine({ url, href }: { url: string | null; href: string }): string {
  return url ?? href.replace(/[\t\n\r]/g, '').trim();
}
