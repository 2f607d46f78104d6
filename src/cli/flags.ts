// The flags of declared options. An action gets their values under the names of the options.
import { type Command, Option as Flag } from 'commander';
import type { Option, OptionGroup } from '../base/option-groups.ts';
import { LIST_READERS, READERS, sizeText } from './values.ts';

/** A flag that the command has already stays as it is. */
export function addFlags(command: Command, ...groups: OptionGroup[]): Command {
  const taken = new Set(command.options.map((flag) => flag.attributeName()));
  const options = groups.flatMap((group) => Object.entries(group));
  // The help lists the headings in the order in which they come, and a command's own flags have none.
  for (const [name, option] of options.sort(([, a], [, b]) => Number(!b.heading) - Number(!a.heading))) {
    if (!option.flag || !option.kind || taken.has(name)) continue;
    taken.add(name);
    const flag = new Flag(option.flag, helpOf(option));
    flag.attributeName = () => name;
    const read = READERS[option.kind] ?? LIST_READERS[option.kind];
    if (read) flag.argParser(read as (text: string) => unknown);
    if (option.choices) flag.choices(option.choices);
    if (option.heading) flag.helpGroup(option.heading);
    command.addOption(flag);
  }
  return command;
}

/** Some of a group's options as a command's own, with a help that suits it. `true` keeps the usual help. */
export function ownFlags<Group extends OptionGroup, Name extends keyof Group>(
  group: Group,
  helps: Record<Name, string | true>,
) {
  const own = Object.entries<string | true>(helps).map(([name, help]) => [
    name,
    { ...group[name], heading: undefined, ...(help !== true && { help }) },
  ]);
  return Object.fromEntries(own) as Pick<Group, Name>;
}

function helpOf({ kind, flag = '', help, default: usual }: Option): string {
  const note = kind === 'bytes' ? '; takes K, M and G' : kind && kind in LIST_READERS ? '; may be repeated' : '';
  if (usual === undefined) return help + note;
  const amount = Number(usual);
  const shown =
    kind === 'bytes'
      ? sizeText(amount)
      : kind === 'share'
        ? `${amount * 100}%`
        : flag.endsWith('<seconds>')
          ? amount / 1000
          : usual;
  return `${help}${note} (default: ${shown})`;
}
