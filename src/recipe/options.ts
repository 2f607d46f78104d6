// The core takes only the types from here.
import { type OptionsOf, option, optionGroup } from '../base/option-groups.ts';

export const RECIPE_OPTIONS = optionGroup('Recipe options:', {
  /** The milliseconds that a page may spend in selectors, patterns and scripts. Default: 3000, and 2000 for each MB. */
  timeLimit: option('number', '--time-limit <ms>', "for a page's rules (default: 3000, and 2000 for each MB)"),
  /** Decode `&amp;` and its kind in what a cursor script or a chunk's pattern takes from the source. */
  decodeEntities: option(
    'boolean',
    '--decode-entities',
    'turn &amp; and its kind into characters in cursor scripts and chunks',
  ),
});

export interface RecipeOptions extends OptionsOf<typeof RECIPE_OPTIONS> {}
