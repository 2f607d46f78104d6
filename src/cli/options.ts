import type { Command } from 'commander';
import { type OptionsOf, option, optionGroup } from '../base/option-groups.ts';
import { PAGE_TYPE_OPTIONS, PARSE_OPTIONS } from '../base/parse-options.ts';
import { EXPORT_OPTIONS, type ExportOptions } from '../export/options.ts';
import { DOWNLOAD_OPTIONS, type InputOptions, SOURCE_OPTIONS } from '../input/options.ts';
import { CLIENT_OPTIONS, PAGE_OPTIONS } from '../net/options.ts';
import { VERDICT_OPTIONS } from '../run/options.ts';
import { addFlags } from './flags.ts';

/** For a command that requests only what the user names. */
export const NETWORK_FLAGS = { ...CLIENT_OPTIONS, credentialUrls: option('origins') };

/** What `addInputOptions` gives an action. */
export type InputFlags = InputOptions & OptionsOf<typeof PAGE_TYPE_OPTIONS>;

const FILE_FLAGS = optionGroup('Output options:', {
  output: option('string', '-o, --output <file>', 'write to this file, replacing it only once complete'),
  force: VERDICT_OPTIONS.force,
});

/** What `addOutputFile` gives an action. */
export type FileFlags = OptionsOf<typeof FILE_FLAGS>;

/** What `addOutputOptions` gives an action. */
export type OutputFlags = FileFlags & ExportOptions;

export const INPUTS_HELP = 'URLs, files, folders, globs, .gz or WARC files; - or none is stdin';
const FORMATS = 'jsonl, json, csv, tsv, semicolon, vertical, xml, sqlite, xlsx, parquet';

/** For a command that reads pages through `mapPages`. */
export function addInputOptions(command: Command): Command {
  return addFlags(command, SOURCE_OPTIONS, PARSE_OPTIONS, NETWORK_FLAGS, PAGE_OPTIONS, DOWNLOAD_OPTIONS);
}

/** For a command that reads XML and JSON as well as HTML. */
export function addInputType(command: Command): Command {
  return addFlags(command, PAGE_TYPE_OPTIONS);
}

/** For a command that writes one kind of text. */
export function addOutputFile(command: Command): Command {
  return addFlags(command, FILE_FLAGS);
}

/** For a command that writes records. `defaultFormat` is for the help alone. */
export function addOutputOptions(command: Command, defaultFormat: string): Command {
  const help = `${FORMATS} (default: by the extension of -o, else ${defaultFormat})`;
  const format = option('string', '-f, --format <format>', help);
  return addFlags(command, FILE_FLAGS, optionGroup('Output options:', { format }), EXPORT_OPTIONS);
}
