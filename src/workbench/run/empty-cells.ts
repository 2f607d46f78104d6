import type { Recipe } from '../../recipe/index.ts';
import { aboutField } from '../../recipe/problems.ts';
import { NO_SUCH_FIELD } from '../protocol.ts';

/** Says why a crawled cell is empty. A crawl does not explain its values, so this goes by its warnings and the recipe. */
export class EmptyCells {
  private readonly unmatched = new Map<string, string>();

  constructor({ plan }: Recipe) {
    for (const { name, choices } of [plan, ...(plan.crawl?.pages ?? [])].flatMap(({ fields }) => fields)) {
      this.unmatched.set(name, `no value from ${choices.map(({ label }) => label).join(', or ')}`);
    }
  }

  /** The reasons for a page with these warnings. */
  on(warnings: readonly string[]): (column: string, record: number) => string {
    const problems = new Map<string, string>();
    for (const message of warnings) {
      const split = message.indexOf('": ') + 3;
      if (!problems.has(message.slice(0, split))) problems.set(message.slice(0, split), message.slice(split));
    }
    return (column, record) =>
      problems.get(aboutField(column, record)) ??
      problems.get(aboutField(column)) ??
      this.unmatched.get(column) ??
      NO_SUCH_FIELD;
  }
}
