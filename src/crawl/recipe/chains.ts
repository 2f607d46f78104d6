// What the journal remembers of each `follow`: whether it has found anything, and whether it picks out a chain.
import type { Follow } from '../../run/follow.ts';
import type { Journal } from '../journal/journal.ts';

export type Notes = [key: string, value: unknown][];

const foundNote = (label: string) => `found ${label}`;
const severalNote = (label: string) => `several ${label}`;
const scriptedNote = (label: string) => `scripted ${label}`;

export class Chains {
  /** The notes that this process has set. */
  private readonly noted = new Set<string>();

  noteFound(label: string, notes: Notes): void {
    this.note(foundNote(label), notes);
  }

  noteScripted(label: string, notes: Notes): void {
    this.note(scriptedNote(label), notes);
  }

  /** Whether the links that one `follow` found on a page go on with a chain: it has never found several at once. */
  isChain(label: string, links: number, notes: Notes): boolean {
    if (links > 1) this.note(severalNote(label), notes);
    return links === 1 && !this.noted.has(severalNote(label));
  }

  static among(labels: readonly string[], journal: Journal): string[] {
    return labels.filter((label) => !journal.note(severalNote(label)));
  }

  /** For one that has led nowhere in the whole run. */
  static warningFor(label: string, journal: Journal, way: Follow['way'] | 'function'): string | undefined {
    if (journal.note(foundNote(label))) return undefined;
    if (way === 'count')
      return `\`follow\` "${label}" led to no new record; if there are more pages, check the parameter's name`;
    if (journal.note(scriptedNote(label))) {
      const instead =
        way === 'function' ? `page.submit(${JSON.stringify(label)})` : `{ submit: ${JSON.stringify(label)} }`;
      return `\`follow\` "${label}" selected only javascript: links or buttons, which have no URL; for a form or a __doPostBack link, write ${instead}`;
    }
    if (way === 'cursor') return `\`follow\` "${label}" found no value on any page`;
    const isText = /^[\p{L} ]{2,}$/u.test(label);
    const hint = isText ? `; for links with that text, write //a[contains(., "${label}")]` : '';
    return `\`follow\` "${label}" selected no link on any page${hint}`;
  }

  private note(key: string, notes: Notes): void {
    if (!this.noted.has(key)) notes.push([key, true]);
    this.noted.add(key);
  }
}
