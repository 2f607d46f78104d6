import { type PassThrough, Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { XML_DECLARATION } from '../../base/xml.ts';
import type { Chunks, ExportContext, RecordBatch } from '../exporter.ts';
import { SPREADSHEET_NAMESPACE, worksheet } from './xlsx-sheet.ts';

const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const MEDIA_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const SHEET = 'worksheets/sheet1.xml';

const relations = (targets: Record<string, string>) =>
  `<Relationships xmlns="${PACKAGE}/relationships">${Object.entries(targets)
    .map(([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${RELATION}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

/** All of a workbook (ECMA-376) but its one sheet. Style 1 is the header's bold. */
const FIXED_PARTS = {
  '[Content_Types].xml': `<Types xmlns="${PACKAGE}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${MEDIA_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${MEDIA_TYPE}.styles+xml"/>
<Override PartName="/xl/${SHEET}" ContentType="${MEDIA_TYPE}.worksheet+xml"/></Types>`,
  '_rels/.rels': relations({ officeDocument: 'xl/workbook.xml' }),
  'xl/_rels/workbook.xml.rels': relations({ worksheet: SHEET, styles: 'styles.xml' }),
  'xl/workbook.xml': `<workbook xmlns="${SPREADSHEET_NAMESPACE}" xmlns:r="${RELATION}">
<sheets><sheet name="records" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  'xl/styles.xml': `<styleSheet xmlns="${SPREADSHEET_NAMESPACE}">
<fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

/** The sheet streams through the zip archive; workbook libraries would hold all of it in memory. */
export async function* write(batches: AsyncIterable<RecordBatch>, context: ExportContext): Chunks {
  const zip = new ZipFile();
  const archive = zip.outputStream as PassThrough;
  const sheet = Readable.from(worksheet(batches, context), { objectMode: false });
  for (const source of [sheet, zip]) source.on('error', (error: Error) => archive.destroy(error));
  for (const [name, part] of Object.entries(FIXED_PARTS)) zip.addBuffer(Buffer.from(XML_DECLARATION + part), name);
  zip.addReadStream(sheet, `xl/${SHEET}`, { compressionLevel: 3 });
  zip.end();
  try {
    yield* archive;
  } finally {
    sheet.destroy();
  }
}
