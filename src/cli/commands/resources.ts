import { type Command, InvalidArgumentError } from 'commander';
import { RESOURCE_KINDS, type ResourceKind, resources } from '../../extractors/resources.ts';
import {
  addExtractorOptions,
  type ExtractorFlags,
  extractFromPages,
  relativeUrlWarner,
  urlLine,
} from '../extracting.ts';
import { examples } from '../help.ts';
import { printLines } from '../output.ts';
import { addTimeLimitOption } from '../time-limit.ts';

export function define(command: Command): void {
  command
    .summary('list the images, scripts, styles and other files that pages load')
    .description('Print the URL of each file on a line; other formats add its kind. Exits with 1 if there is none.')
    .option('-k, --kind <kinds>', `only these, with commas between: ${RESOURCE_KINDS.join(', ')}`, addKinds)
    .addHelpText(
      'after',
      examples('resources page.html --url https://example.com/page --kind image', 'resources pages/ -o files.csv'),
    )
    .action(listResources);
  addExtractorOptions(addTimeLimitOption(command), 'text');
}

function addKinds(list: string, earlier: ResourceKind[] = []): ResourceKind[] {
  const kinds = list.split(',').map((name) => name.trim()) as ResourceKind[];
  if (kinds.every((kind) => RESOURCE_KINDS.includes(kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`Choose from ${RESOURCE_KINDS.join(', ')}.`);
}

function listResources(inputs: string[], flags: ExtractorFlags & { kind?: ResourceKind[] }): Promise<void> {
  const kinds = flags.kind ?? RESOURCE_KINDS;
  const warnIfRelative = relativeUrlWarner();
  const batches = extractFromPages(inputs, flags, (nodes, source) => {
    const found = resources(nodes).filter(({ kind }) => kinds.includes(kind));
    warnIfRelative(nodes, found, source);
    return { records: found.map((resource) => ({ source, ...resource })) };
  });
  return printLines(batches, flags, { columns: ['source', 'url', 'href', 'kind'], line: urlLine });
}
