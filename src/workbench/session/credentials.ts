import { UsageError } from '../../base/errors.ts';
import type { RecipeLogin } from '../../net/options.ts';
import { variablesIn } from '../../net/steps/variables.ts';
import type { Recipe } from '../../recipe/index.ts';
import { prepare } from '../../recipe/load.ts';
import { urlOfStart } from '../../recipe/native/start.ts';
import { recipeLogin } from '../../run/login/index.ts';
import { RecipeText } from '../engine/recipe-text.ts';
import type { AnswerOf, LoginForm } from '../protocol.ts';

/** The values of a recipe's variables, such as a password. They are in memory only. */
export class Credentials {
  vars: Record<string, string> = {};
  /** The origins for which the user entered them. */
  origins: string[] = [];

  async needs(text: string): Promise<AnswerOf<'needs'>> {
    const { crawl } = (await accessOf(text)) ?? {};
    const start = crawl?.start.map(urlOfStart)[0];
    const isKnown = (name: string) => Object.hasOwn(this.vars, name) || `TAGSIFT_VAR_${name}` in process.env;
    return { start, variables: variablesOf(crawl).filter((name) => !isKnown(name)), url: crawl?.login?.url ?? start };
  }

  async give(text: string, values: Record<string, string>): Promise<null> {
    const { url } = await this.needs(text);
    this.vars = { ...this.vars, ...values };
    if (url !== undefined) this.origins = [...new Set([...this.origins, new URL(url).origin])];
    return null;
  }

  /** The recipe with a login through this form. It has variables in the place of the values. */
  async withLogin(text: string, { url, inputs }: LoginForm, values: Record<string, string>): Promise<string> {
    const filled = inputs.filter(({ name }) => values[name]);
    if (filled.length === 0) throw new UsageError('fill in the form first');
    const vars: Record<string, string> = {};
    const written = filled.map(({ name, isPassword }) => {
      const stem = isPassword ? 'PASSWORD' : 'USER';
      let variable = stem;
      for (let number = 2; variable in vars; number++) variable = `${stem}_${number}`;
      vars[variable] = values[name];
      return [name, `\${${variable}}`];
    });
    const edited = RecipeText.read(text)
      .set(['crawl', 'login', 'url'], url)
      .set(['crawl', 'login', 'values'], Object.fromEntries(written));
    await this.give(edited.text, vars);
    return edited.text;
  }

  /** Nothing where the recipe has no login, or a variable is missing: pages are then fetched as a guest's. */
  async loginOf(text: string): Promise<RecipeLogin | undefined> {
    const recipe = await accessOf(text);
    if (!recipe?.crawl?.login || (await this.needs(text)).variables.length > 0) return undefined;
    return recipeLogin(recipe, { vars: this.vars });
  }
}

export function variablesOf(crawl: Recipe['crawl']): string[] {
  return [...new Set(variablesIn(JSON.stringify([crawl?.login, crawl?.start])))];
}

/** A recipe's `start` and `login` alone, which are needed before it has fields, and while those have mistakes. */
async function accessOf(text: string): Promise<Recipe | undefined> {
  const { start, login } = RecipeText.tryReading(text)?.crawl ?? {};
  return prepare(JSON.stringify({ fields: { any: '.' }, crawl: { start, login } })).catch(() => undefined);
}
