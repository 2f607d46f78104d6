import type { Command } from 'commander';
import { PRODUCT_MEMBERS } from '../../extractors/product/index.ts';
import { examples } from '../help.ts';
import { printRecords } from '../output.ts';
import { addReadyMadeOptions, type ReadyMadeFlags, runReadyMade } from '../ready-made.ts';

export function define(command: Command): void {
  command
    .summary('print the products that pages offer')
    .description(
      "Write a record for each product's page: name, price, regular price, currency, availability, SKU, GTIN, brand and images. Exits with 1 if no page offers a product.",
    )
    .addHelpText('after', examples('product https://shop.example/fern', 'product pages/ -o products.csv'))
    .action(printProducts);
  addReadyMadeOptions(command, 'jsonl');
}

async function printProducts(inputs: string[], flags: ReadyMadeFlags): Promise<void> {
  const batches = runReadyMade('product', inputs, flags);
  await printRecords(batches, flags, { columns: ['source', ...PRODUCT_MEMBERS] });
}
