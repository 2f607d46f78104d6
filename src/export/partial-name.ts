/** `out.csv` gives `out.partial.csv`, which still opens in the same program. */
export function partialName(file: string): string {
  return file.replace(/(?<=[^/\\])(\.\w+(\.gz)?)?$/i, '.partial$&');
}
