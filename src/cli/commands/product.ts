import type { Command } from 'commander';
import { PRODUCT_MEMBERS, product } from '../../extractors/product/index.ts';
import { RENDER_OPTIONS } from '../../net/render/options.ts';
import { addExtractorOptions, type ExtractorFlags, extractFromPages } from '../extracting.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { printRecords } from '../output.ts';
import { warn } from '../report.ts';
import { addTimeLimitOption } from '../time-limit.ts';

export function define(command: Command): void {
  command
    .summary('print the products that pages offer')
    .description(
      "Write a record for each product's page: name, price, regular price, currency, availability, SKU, GTIN, brand and images. Exits with 1 if no page offers a product.",
    )
    .addHelpText('after', examples('product https://shop.example/fern', 'product pages/ -o products.csv'))
    .action(printProducts);
  addExtractorOptions(addFlags(addTimeLimitOption(command), RENDER_OPTIONS), 'jsonl');
}

async function printProducts(inputs: string[], flags: ExtractorFlags): Promise<void> {
  const batches = extractFromPages(inputs, flags, (nodes, source) => {
    const found = nodes.flatMap((node) => product(node) ?? []);
    if (found.length === 0) warn('no product was found', source);
    return { records: found.map((one) => ({ source, ...one })) };
  });
  await printRecords(batches, flags, { columns: ['source', ...PRODUCT_MEMBERS] });
}
