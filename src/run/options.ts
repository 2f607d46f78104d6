import { type OptionsOf, option, optionGroup } from '../base/option-groups.ts';
import { PAGE_TYPE_OPTIONS, PARSE_OPTIONS, type ParseSettings } from '../base/parse-options.ts';
import { RECIPE_OPTIONS, type RecipeOptions } from '../recipe/options.ts';

export const EXPLAIN_OPTIONS = {
  /** Also say where each value came from. */
  explain: option('boolean', '--explain', 'say on stderr where each value came from, or why it is null'),
};

export const BARRIER_OPTIONS = {
  /** Reads a page that looks like a login or a challenge for robots as any other. */
  allowBarriers: option('boolean', '--allow-barriers', 'read pages that look like a login or a challenge as data'),
};

const FOR_THE_CRAWLER = {
  /** @internal */
  isRendered: option('boolean'),
  /** @internal CSS or XPath for the links that a crawl follows. */
  follow: option('patterns'),
};

export const RUN_SETTINGS = {
  ...EXPLAIN_OPTIONS,
  ...BARRIER_OPTIONS,
  ...RECIPE_OPTIONS,
  ...PARSE_OPTIONS,
  ...PAGE_TYPE_OPTIONS,
  ...FOR_THE_CRAWLER,
};

/** The same for every page of a run. It is plain data, so that it can go to a thread or a worker. */
export interface RunSettings
  extends ParseSettings,
    RecipeOptions,
    OptionsOf<typeof PAGE_TYPE_OPTIONS>,
    OptionsOf<typeof EXPLAIN_OPTIONS>,
    OptionsOf<typeof BARRIER_OPTIONS>,
    OptionsOf<typeof FOR_THE_CRAWLER> {}

export const LOGIN_OPTIONS = optionGroup('Network options:', {
  /** The values for `${NAME}` in a recipe's `login` and `start`. Default: the environment's `TAGSIFT_VAR_NAME`. */
  vars: option(
    'variables',
    '--var <name=value>',
    "a variable for the recipe's login and start (default: TAGSIFT_VAR_NAME)",
  ),
});

export interface LoginOptions extends OptionsOf<typeof LOGIN_OPTIONS> {}

export const DEFAULT_SHARE = 0.2;

export const VERDICT_OPTIONS = optionGroup('Output options:', {
  /** The share of the pages that may fail, and of the records that may lack a required field. Default: 0.2. */
  maxFailed: option('share', '--max-failed <share>', 'keep the old file if more pages fail', DEFAULT_SHARE),
  /** The share by which the records, or a field's fill rate, may fall below the last complete run's. Default: 0.2. */
  maxDrop: option('share', '--max-drop <share>', "keep it if records or a field's values fall by more", DEFAULT_SHARE),
  /** Takes the output although the run looks incomplete, and compares later runs with it. */
  force: option('boolean', '--force', 'replace that file although the run looks incomplete'),
});

export interface VerdictOptions extends OptionsOf<typeof VERDICT_OPTIONS> {}
