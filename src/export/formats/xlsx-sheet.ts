import { OutputError } from '../../base/errors.ts';
import { escapeXmlText, NOT_XML, XML_DECLARATION } from '../../base/xml.ts';
import type { ExportContext, RecordBatch } from '../exporter.ts';
import { asText, fieldOf } from '../values.ts';

export const SPREADSHEET_NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';

const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
const MAX_CELL_LENGTH = 32_767;
/** A cut may come one unit early, to keep a surrogate pair whole. */
const SHORTEST_PIECE = MAX_CELL_LENGTH - 1;

const FROZEN_HEADER =
  '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';
/** Excel spells what XML cannot hold as `_x001B_`, so text that looks like that has its underscore spelt so too. */
const NEEDS_EXCEL_ESCAPE = new RegExp(`_(?=x[\\da-fA-F]{4})|${NOT_XML.source}`, 'gu');

/** A field and the sheet's columns that it fills: more than one if it has values too long for a cell. */
interface Span {
  name: string;
  letters: string[];
}

export async function* worksheet(batches: AsyncIterable<RecordBatch>, context: ExportContext): AsyncGenerator<string> {
  const spans = layOut(context);
  const header = spans.flatMap(({ name, letters }) =>
    letters.map((letter, at) => textCell(`r="${letter}1" s="1"`, at ? `${name} (part ${at + 1})` : name)),
  );
  yield `${XML_DECLARATION}<worksheet xmlns="${SPREADSHEET_NAMESPACE}">${FROZEN_HEADER}<sheetData>`;
  yield `<row r="1">${header.join('')}</row>`;
  let row = 1;
  for await (const { records } of batches) {
    let text = '';
    for (const record of records) {
      if (++row > MAX_ROWS) throw overLimit(`${MAX_ROWS - 1} records below its header`);
      text += `<row r="${row}">`;
      for (const { name, letters } of spans) text += cells(fieldOf(record, name), letters, row);
      text += '</row>';
    }
    yield text;
  }
  yield '</sheetData></worksheet>';
}

function layOut({ survey, warn }: ExportContext): Span[] {
  let used = 0;
  return survey.map(({ name, longest }) => {
    const length = longest <= MAX_CELL_LENGTH ? 1 : Math.ceil(longest / SHORTEST_PIECE);
    if (used + length > MAX_COLUMNS) throw overLimit(`${MAX_COLUMNS} columns`);
    if (name.length > MAX_CELL_LENGTH) throw overLimit(`${MAX_CELL_LENGTH} characters in a column's name`);
    if (length > 1) warn(`an Excel cell holds ${MAX_CELL_LENGTH} characters, so "${name}" runs over ${length} columns`);
    return { name, letters: Array.from({ length }, () => columnLetters(used++)) };
  });
}

function cells(value: unknown, letters: string[], row: number): string {
  if (value === null) return '';
  if (typeof value === 'number') return `<c r="${letters[0]}${row}"><v>${value}</v></c>`;
  if (typeof value === 'boolean') return `<c r="${letters[0]}${row}" t="b"><v>${Number(value)}</v></c>`;
  const text = asText(value);
  let written = '';
  for (let start = 0, piece = 0; start < text.length; piece++) {
    const splitsPair = (text.codePointAt(start + SHORTEST_PIECE) ?? 0) > 0xffff;
    const end = start + (splitsPair ? SHORTEST_PIECE : MAX_CELL_LENGTH);
    written += textCell(`r="${letters[piece]}${row}"`, text.slice(start, end));
    start = end;
  }
  return written;
}

/** An inline string is never read as a formula or a number. */
function textCell(attributes: string, text: string): string {
  const content = escapeXmlText(text.replace(NEEDS_EXCEL_ESCAPE, excelEscape));
  return `<c ${attributes} t="inlineStr"><is><t xml:space="preserve">${content}</t></is></c>`;
}

function excelEscape(character: string): string {
  return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
}

/** A to Z, then AA and so on. */
function columnLetters(index: number): string {
  return (index < 26 ? '' : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

function overLimit(limit: string): OutputError {
  return new OutputError(`an Excel sheet holds at most ${limit}; use csv, sqlite or parquet`);
}
