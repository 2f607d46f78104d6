import { escapeXmlAttribute, escapeXmlText, NOT_XML, XML_DECLARATION } from '../../base/xml.ts';
import type { Exporter } from '../exporter.ts';
import { asText, isNested } from '../values.ts';

/** Names that every XML parser takes, and that mean nothing to it. */
const PLAIN_NAME = /^(?!xml)[a-z_][\w.-]*$/i;

function element(name: string, value: unknown): string {
  const tag = PLAIN_NAME.test(name) ? name : 'field';
  const start = tag === name ? tag : `${tag} name="${escapeXmlAttribute(name)}"`;
  return value === null || value === undefined ? `<${start} null="true"/>` : `<${start}>${content(value)}</${tag}>`;
}

function content(value: unknown): string {
  if (!isNested(value)) return escapeXmlText(asText(value));
  let text = '';
  if (Array.isArray(value)) for (const item of value) text += element('item', item);
  else for (const [name, field] of Object.entries(value)) text += element(name, field);
  return text;
}

export const xml: Exporter = {
  name: 'xml',
  extensions: ['.xml'],
  async *write(batches, { warn }) {
    let replaced = 0;
    const replace = () => {
      replaced++;
      return '\ufffd';
    };
    yield `${XML_DECLARATION}<records>\n`;
    for await (const { records } of batches) {
      let text = '';
      for (const record of records) text += `  ${element('record', record)}\n`;
      yield text.replace(NOT_XML, replace);
    }
    yield '</records>\n';
    if (replaced > 0) warn(`characters that XML cannot hold were written as U+FFFD (${replaced} in all)`);
  },
};
