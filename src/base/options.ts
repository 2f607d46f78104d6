import { UsageError } from './errors.ts';

/**
 * An address or a selector in the place of the options would otherwise be passed over in silence.
 * A number passes, as `pages.map(parse)` gives one.
 */
export function checkedOptions<Options>(options: Options): Options {
  if (options !== null && typeof options !== 'string' && !(options instanceof URL)) return options;
  throw new UsageError(`the options must be an object or be left out, not ${JSON.stringify(options)}`);
}
