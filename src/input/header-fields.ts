// The header blocks of WARC, HTTP and MIME.

/** Finds the value of one field in a header block. Of several, the last counts. */
export function fieldReader(name: string): (block: string) => string | undefined {
  const pattern = new RegExp(`\\n${name}[ \\t]*:(.*(?:\\r?\\n[ \\t].*)*)`, 'gi');
  return (block) => {
    let value: string | undefined;
    for (let match = pattern.exec(block); match; match = pattern.exec(block)) value = match[1];
    return value?.replace(/\r?\n/g, '').trim();
  };
}
