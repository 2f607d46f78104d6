import type { Command } from 'commander';
import { parse } from '../../dom/document.ts';
import { metadata } from '../../extractors/metadata.ts';
import { examples } from '../help.ts';
import {
  addInputOptions,
  addInputType,
  addOutputOptions,
  INPUTS_HELP,
  type InputFlags,
  type OutputFlags,
} from '../options.ts';
import { printRecords } from '../output.ts';
import { mapPages, parseOptions } from '../pages.ts';
import { protectInputs } from '../protect-inputs.ts';
import { warn } from '../report.ts';

export function define(command: Command): void {
  command
    .summary('print the metadata of pages')
    .description(
      'Write a record for each page: title, description, canonical URL, language, feeds, Open Graph, Twitter card, JSON-LD and microdata.',
    )
    .argument('[input...]', INPUTS_HELP)
    .addHelpText('after', examples('meta page.html --url https://example.com/page', 'meta pages/ -o meta.jsonl'))
    .action(printMetadata);
  addOutputOptions(addInputType(addInputOptions(command)), 'jsonl');
}

async function printMetadata(inputs: string[], flags: InputFlags & OutputFlags): Promise<void> {
  protectInputs(inputs, flags);
  const batches = mapPages(inputs, flags, (page) => {
    const source = page.name;
    const found = metadata(parse(page.bytes, parseOptions(page, flags)), {
      onProblem: ({ message, line }) => warn(message, `${source}:${line}`),
    });
    return { source, records: [{ source, ...found }] };
  });
  await printRecords(batches, flags, {});
}
