const PLAIN = /^(?!(?:true|false|null|\.inf|\.nan)$|\.\d)[a-z._][\w .>+-]*(?<! )$/i;

/** A string as YAML that means the same in a block and in brackets. */
export function yamlString(text: string): string {
  if (PLAIN.test(text)) return text;
  return /\p{Cc}/u.test(text) ? JSON.stringify(text) : `'${text.replaceAll("'", "''")}'`;
}
