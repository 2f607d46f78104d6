/** What XML 1.0 cannot hold, even as a reference: most controls, lone surrogates, U+FFFE and U+FFFF. */
export const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

const REFERENCES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\t': '&#9;',
  '\n': '&#10;',
  '\r': '&#13;',
};
const reference = (character: string) => REFERENCES[character];

/** For text that is free of `NOT_XML`. A parser would read a plain carriage return as a line feed. */
export function escapeXmlText(text: string): string {
  return text.replace(/[&<>\r]/g, reference);
}

/** For a value in double quotes, where a parser would read plain tabs and line breaks as spaces. */
export function escapeXmlAttribute(value: string): string {
  return value.replace(/[&<>"\t\n\r]/g, reference);
}
