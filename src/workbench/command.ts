/** An argument as a POSIX shell must be given it. Addresses and names come from pages, so none is trusted. */
function quoted(argument: string): string {
  return /^[\w./:@%+,=-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", String.raw`'\''`)}'`;
}

/** A file's name in a form that cannot be taken for an option. */
export const asPath = (name: string) => (name.startsWith('-') ? `./${name}` : name);

export function commandLine(args: readonly string[]): string {
  return ['tagsift', ...args].map(quoted).join(' ');
}
