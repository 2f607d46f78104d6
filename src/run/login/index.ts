// Small, as every command that reads pages loads it. The rest loads for a recipe that logs in.
import { UsageError } from '../../base/errors.ts';
import type { RecipeLogin } from '../../net/options.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import type { LoginOptions } from '../options.ts';

const FROM_ENVIRONMENT = 'TAGSIFT_VAR_';

/** What a client needs for a recipe's login, and for the variables in those of its `start` requests that are sent. */
export async function recipeLogin(
  { crawl }: Recipe<unknown>,
  { vars = {} }: LoginOptions,
  start: unknown = [],
): Promise<RecipeLogin | undefined> {
  const { variablesIn } = await import('../../net/steps/variables.ts');
  const valuesFor = (part: unknown) =>
    Object.fromEntries(variablesIn(JSON.stringify(part)).map((name) => [name, valueFor(name, vars)]));
  const login = crawl?.login;
  const variables = valuesFor(start);
  if (!login) return Object.keys(variables).length > 0 ? { identity: JSON.stringify(variables), variables } : undefined;
  const own = valuesFor(login);
  const [{ LoginForm }, { LoginSession }] = await Promise.all([import('./form.ts'), import('./session.ts')]);
  return {
    identity: JSON.stringify([login.url, login.values, own, variables]),
    variables,
    check: { url: new URL(login.url).href, check: login.check, fields: Object.keys(login.values) },
    openSession: (client, pause) => new LoginSession(new LoginForm(login, own, client, pause), pause),
  };
}

/** The options with which a recipe's inputs are read. Nobody logs in unless there is a URL among them. */
export function withLogin<Options extends LoginOptions>(recipe: Recipe<unknown>, options: Options): Options {
  return recipe.crawl?.login ? { ...options, loadLogin: () => recipeLogin(recipe, options) } : options;
}

function valueFor(name: string, vars: Record<string, string>): string {
  const value = Object.hasOwn(vars, name) ? vars[name] : process.env[FROM_ENVIRONMENT + name];
  if (value !== undefined) return String(value);
  const inEnvironment = Object.keys(process.env).flatMap((key) =>
    key.startsWith(FROM_ENVIRONMENT) ? key.slice(FROM_ENVIRONMENT.length) : [],
  );
  const given = [...new Set([...Object.keys(vars), ...inEnvironment])].join(', ');
  throw new UsageError(
    `the recipe needs the variable ${name}; give it with \`vars\` or as ${FROM_ENVIRONMENT}${name} in the environment${given && ` (there is only ${given})`}`,
  );
}
