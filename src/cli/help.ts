/** The end of a command's help. Each line is what follows `tagsift`, unless it names `tagsift` itself. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => (line.includes('tagsift ') ? `  ${line}` : `  tagsift ${line}`)).join('\n')}`;
}
