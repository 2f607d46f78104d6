// In a file of its own, since the command can keep no bytecode for one that imports.
export function importFile(href: string) {
  return import(href);
}
