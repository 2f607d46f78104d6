import type { Command } from 'commander';
import { NET_DEFAULTS } from '../net/options.ts';
import { addNetworkOptions, NETWORK_GROUP, type NetworkFlags } from './network.ts';
import { absoluteUrl, byteSize, positiveNumber, wholeNumber } from './values.ts';

export { wholeNumber };

/** What `addInputOptions` gives an action. The names are those of `readInputs`. */
export interface InputFlags extends ParseFlags, NetworkFlags {
  url?: string;
  until?: string;
  concurrency?: number;
  perHost?: number;
}

/** What `addParseOptions` gives an action. The names are those of `parse`. */
export interface ParseFlags {
  encoding?: string;
  maxPageBytes?: number;
  maxNodes?: number;
}

/** What `addOutputFile` gives an action. */
export interface FileFlags {
  output?: string;
  force?: boolean;
}

/** What `addOutputOptions` gives an action. */
export interface OutputFlags extends FileFlags {
  format?: string;
  delimiter?: string;
  bom?: boolean;
  formulaGuard?: boolean;
}

export const INPUTS_HELP = 'URLs, files, folders, globs, .gz or WARC files; - or none is stdin';
const FORMATS = 'jsonl, json, csv, tsv, semicolon, vertical, xml, sqlite, xlsx, parquet';

/** For a command that reads pages through `mapPages`. */
export function addInputOptions(command: Command): Command {
  const { concurrency, perHost } = NET_DEFAULTS;
  command
    .optionsGroup('Input options:')
    .option('--url <url>', 'the address of a saved page, to resolve its links', absoluteUrl);
  return addNetworkOptions(addParseOptions(command))
    .optionsGroup(NETWORK_GROUP)
    .option('--until <text>', 'end each download with the first occurrence of this text')
    .option('--concurrency <count>', `downloads at once (default: ${concurrency})`, positiveNumber)
    .option('--per-host <count>', `downloads at once from one host (default: ${perHost})`, positiveNumber)
    .optionsGroup('');
}

/** How pages are parsed. `addInputOptions` includes these. */
export function addParseOptions(command: Command): Command {
  return command
    .optionsGroup('Input options:')
    .option('--encoding <label>', 'read pages in this encoding, whatever they declare')
    .option('--max-page-bytes <size>', 'refuse larger pages; takes K, M and G (default: 64M)', byteSize)
    .option('--max-nodes <count>', 'nodes a page may have beyond one a byte (default: 2000000)', wholeNumber)
    .optionsGroup('');
}

/** For a command that writes one kind of text. */
export function addOutputFile(command: Command): Command {
  return command
    .optionsGroup('Output options:')
    .option('-o, --output <file>', 'write to this file, replacing it only once complete')
    .option('--force', 'replace that file although the run looks incomplete')
    .optionsGroup('');
}

/** For a command that writes records. `defaultFormat` is for the help alone. */
export function addOutputOptions(command: Command, defaultFormat: string): Command {
  return addOutputFile(command)
    .optionsGroup('Output options:')
    .option('-f, --format <format>', `${FORMATS} (default: by the extension of -o, else ${defaultFormat})`)
    .option('--delimiter <character>', 'what separates the fields of csv or tsv', (text) => text.replace('\\t', '\t'))
    .option('--bom', 'start with a byte order mark, so that Excel reads UTF-8')
    .option('--no-formula-guard', "do not put ' before text that a spreadsheet would run")
    .optionsGroup('');
}
