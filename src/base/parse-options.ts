// The core takes only the types from here.
import { DEFAULT_MAX_NODES, DEFAULT_MAX_PAGE_BYTES } from './limits.ts';
import { choice, type OptionsOf, option, optionGroup } from './option-groups.ts';
import { PAGE_TYPES } from './page-type.ts';

export const PARSE_OPTIONS = optionGroup('Input options:', {
  /** Overrides the header and whatever the page declares. Only a byte order mark outranks it. */
  encoding: option('string', '--encoding <label>', 'read pages in this encoding, whatever they declare'),
  /** The largest page that is read, in bytes, after decompression. Default: 64 MiB. */
  maxPageBytes: option('bytes', '--max-page-bytes <size>', 'refuse larger pages', DEFAULT_MAX_PAGE_BYTES),
  /** How many nodes a page may have beyond one for each of its bytes. Default: 2 million. */
  maxNodes: option('number', '--max-nodes <count>', 'nodes a page may have beyond one a byte', DEFAULT_MAX_NODES),
});

export interface ParseSettings extends OptionsOf<typeof PARSE_OPTIONS> {}

/** For what reads XML and JSON as well as HTML. */
export const PAGE_TYPE_OPTIONS = optionGroup('Input options:', {
  /** Default: by a page's Content-Type, else by its extension, else by its first bytes. */
  type: choice(PAGE_TYPES, '--input-type <type>', 'read pages as this, whatever their Content-Type, name or content'),
});
