// The library's messages name an option in backticks. The command shows the flag in its place.
import type { Command, Option } from 'commander';

/** The options that the command fills from a flag of another name. */
const FLAG_OF: Record<string, string> = { file: '--output', plugins: '--plugin' };

/** `name` or `name: value`. Text in double quotes is matched to be passed over, as it comes from a page or the user. */
const MENTION = /"(?:[^"\\\n]|\\.){0,2000}"|(?<![^\s(])`(\w+)(?:: ([^`\n]+))?`/g;

let flags: readonly Option[] = [];

/** Sets the command whose flags messages are to name. */
export function nameFlagsOf(command: Command): void {
  flags = command.options;
}

/** `maxPages` becomes --max-pages, `jobs: 1` --jobs 1, and `cache: false` --no-cache. What has no flag stays. */
export function withFlags(message: string): string {
  if (!message.includes('`')) return message;
  return message.replace(
    MENTION,
    (mention, name?: string, value?: string) => (name && flagFor(name, value)) ?? mention,
  );
}

function flagFor(name: string, value: string | undefined): string | undefined {
  const flag = flags.find((flag) =>
    Object.hasOwn(FLAG_OF, name) ? flag.long === FLAG_OF[name] : flag.attributeName() === name,
  );
  if (!flag || value === undefined) return flag?.long;
  if (flag.required) return `${flag.long} ${value.replace(/^\[?'(.*)'\]?$/, '$1')}`;
  return value === String(!flag.negate) ? flag.long : undefined;
}
