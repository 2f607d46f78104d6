import { type Command, InvalidArgumentError } from 'commander';
import { resolveUrl } from '../base/url.ts';

/** What `addInputOptions` gives an action. The names are those of `parse` and `readInputs`. */
export interface InputFlags {
  url?: string;
  encoding?: string;
  maxPageBytes?: number;
  maxNodes?: number;
}

/** What `addOutputFile` gives an action. */
export interface FileFlags {
  output?: string;
}

/** What `addOutputOptions` gives an action. */
export interface OutputFlags extends FileFlags {
  format?: string;
  delimiter?: string;
  bom?: boolean;
  formulaGuard?: boolean;
}

export const INPUTS_HELP = 'files, folders, globs or .gz files; - or none is stdin';
const FORMATS = 'jsonl, json, csv, tsv, semicolon, vertical, xml, sqlite, xlsx, parquet';

export function addInputOptions(command: Command): Command {
  return command
    .optionsGroup('Input options:')
    .option('--url <url>', 'the address of a saved page, to resolve its links', absoluteUrl)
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

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of 0 or more.');
}

function byteSize(text: string): number {
  const [, amount, unit = ' '] = /^(\d+(?:\.\d+)?) ?(?:([kmg])i?)?b?$/i.exec(text) ?? [];
  if (amount === undefined) throw new InvalidArgumentError('Give a number of bytes, such as 500000 or 128M.');
  return Math.floor(Number(amount) * 1024 ** ' KMG'.indexOf(unit.toUpperCase()));
}

function absoluteUrl(text: string): string {
  const url = resolveUrl(text, null);
  if (url === null) throw new InvalidArgumentError('Give a whole address, such as https://example.com/page.');
  return url;
}
