import type { Recipe } from '../recipe/index.ts';
import { aboutField } from '../recipe/problems.ts';
import { NO_SUCH_FIELD } from './protocol.ts';

/** Says why a crawled cell is empty. A crawl does not explain its values, so this goes by its warnings and the recipe. */
export class EmptyCells {
  private readonly unmatched = new Map<string, string>();
  /** By page, until its rows have come. */
  private readonly warnings = new Map<string, string[]>();

  constructor({ plan }: Recipe) {
    for (const { name, choices } of [plan, ...(plan.crawl?.pages ?? [])].flatMap(({ fields }) => fields)) {
      this.unmatched.set(name, `no value from ${choices.map(({ label }) => label).join(', or ')}`);
    }
  }

  noteWarning(url: string, message: string): void {
    const messages = this.warnings.get(url) ?? [];
    messages.push(message);
    this.warnings.set(url, messages);
  }

  /** The reasons for one page, whose warnings are then forgotten. */
  take(url: string): (column: string, record: number) => string {
    const problems = new Map<string, string>();
    for (const message of this.warnings.get(url) ?? []) {
      const split = message.indexOf('": ') + 3;
      if (!problems.has(message.slice(0, split))) problems.set(message.slice(0, split), message.slice(split));
    }
    this.warnings.delete(url);
    return (column, record) =>
      problems.get(aboutField(column, record)) ??
      problems.get(aboutField(column)) ??
      this.unmatched.get(column) ??
      NO_SUCH_FIELD;
  }
}
