import fs from 'node:fs';
import { parse } from 'csv-parse/sync';
import { parquetReadObjects } from 'hyparquet';
import { readSheet } from 'read-excel-file/node';
import sax from 'sax';
import initSqlJs from 'sql.js';

// Each format's reader shares no code with its writer.

export const readCsv = (file, options) => parse(fs.readFileSync(file), options);
export const readExcel = (file) => readSheet(file, { trim: false });
export const readParquet = (file) => parquetReadObjects({ file: new Uint8Array(fs.readFileSync(file)).buffer });

export async function readSqlite(file, query = 'SELECT * FROM records') {
  const { Database } = await initSqlJs();
  return new Database(fs.readFileSync(file)).exec(query)[0];
}

/** An XML file as `{ name, attributes, text, children }`. Throws if it is not well-formed. */
export function readXml(file) {
  const open = [{ children: [] }];
  const parser = sax.parser(true, { strictEntities: true });
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = ({ name, attributes }) => {
    const element = { name, attributes, text: '', children: [] };
    open.at(-1).children.push(element);
    open.push(element);
  };
  parser.ontext = (text) => {
    open.at(-1).text += text;
  };
  parser.onclosetag = () => open.pop();
  parser.write(fs.readFileSync(file, 'utf8')).close();
  return open[0].children[0];
}
