import { counted } from '../../base/counted.ts';
import { type Database, quoteIdentifier } from '../../base/sqlite.ts';
import { asciiLowerCase } from '../../base/strings.ts';

interface Column {
  name: string;
  type: string;
}

/**
 * Updates and adds the rows of `draft.records` in `target.records`. Of records with one key, the last counts.
 * It needs no unique index, so it works on a table that an earlier export made without a key.
 */
export function upsertRows(database: Database, keyColumns: string[], warn: (message: string) => void): void {
  const columns = columnsOf(database, 'draft');
  addMissingColumns(database, columns, keyColumns);
  const names = columns.map(({ name }) => quoteIdentifier(name));
  const key = keyColumns.map(quoteIdentifier);
  const isEmpty = key.map((name) => `ifnull(trim(${name}), '') = ''`);
  const hasGap = isEmpty.join(' OR ');
  // Records that differ may have lost the part of their key that told them apart.
  const lacksKey = `${isEmpty.join(' AND ')} OR (${hasGap}) AND json_array(${key}) IN (
    SELECT json_array(${key}) FROM (SELECT DISTINCT * FROM draft.records WHERE ${hasGap})
    GROUP BY ${key} HAVING count(*) > 1)`;
  // A copy with the target's types compares keys as they are stored there. Its columns are numbered, as any name
  // could be a field's, `rowid` too.
  const copyOf = (name: string) => `c${names.indexOf(name)}`;
  const copies = names.map(copyOf);
  const asCopies = names.map((name, at) => `${name} AS ${copies[at]}`);
  const isSameKey = key.map((name) => `records.${name} IS incoming.${copyOf(name)}`).join(' AND ');
  database.exec(`
    CREATE TEMP TABLE incoming AS SELECT ${asCopies} FROM target.records LIMIT 0;
    INSERT INTO incoming SELECT * FROM draft.records WHERE NOT (${lacksKey});
    CREATE INDEX temp.incoming_key ON incoming (${key.map(copyOf)});
    DELETE FROM incoming WHERE rowid NOT IN (SELECT max(rowid) FROM incoming GROUP BY ${key.map(copyOf)});
    UPDATE target.records SET (${names}) = (${copies.map((copy) => `incoming.${copy}`)}) FROM incoming WHERE ${isSameKey};
    DELETE FROM incoming WHERE rowid IN (SELECT incoming.rowid FROM target.records CROSS JOIN incoming ON ${isSameKey});
    INSERT INTO target.records (${names}) SELECT * FROM incoming ORDER BY rowid`);
  // A row without a key is known by its values, or every run would add it again.
  const keyless = database.run(`
    INSERT INTO target.records (${names}) SELECT new.* FROM (SELECT * FROM draft.records WHERE ${lacksKey}) AS new
    LEFT JOIN (SELECT DISTINCT 1 AS found, ${asCopies} FROM target.records WHERE ${hasGap}) AS old
    ON (${copies.map((copy) => `old.${copy}`)}) IS (${names.map((name) => `new.${name}`)}) WHERE old.found IS NULL`);
  if (keyless > 0) warn(`added ${counted(keyless, 'record')} with no value for the key, which no later run can update`);
}

function columnsOf(database: Database, schema: string): Column[] {
  return database.all<Column>(`SELECT name, type FROM pragma_table_info('records', '${schema}')`);
}

function addMissingColumns(database: Database, columns: Column[], keyColumns: string[]): void {
  const oldTypes = new Map(columnsOf(database, 'target').map(({ name, type }) => [asciiLowerCase(name), type]));
  for (const { name, type } of columns) {
    const oldType = oldTypes.get(asciiLowerCase(name));
    if (oldType !== undefined) {
      if (type === 'TEXT' && isNumeric(oldType)) refuseAlteredText(database, name);
    } else if (keyColumns.includes(name)) {
      throw new Error(`its table has no column "${name}" for the key`);
    } else {
      database.exec(`ALTER TABLE target.records ADD COLUMN ${quoteIdentifier(name)} ${type}`);
    }
  }
}

/** https://www.sqlite.org/datatype3.html#determination_of_column_affinity */
function isNumeric(declaredType: string): boolean {
  return /INT/i.test(declaredType) || !/^$|CHAR|CLOB|TEXT|BLOB/i.test(declaredType);
}

/** A numeric column would store the text 007 as 7. */
function refuseAlteredText(database: Database, name: string): void {
  const column = quoteIdentifier(name);
  const number = `CAST(${column} AS NUMERIC)`;
  const [altered] = database.all<{ text: string }>(
    `SELECT ${column} AS text FROM draft.records WHERE ${column} = ${number} AND ${column} <> CAST(${number} AS TEXT) LIMIT 1`,
  );
  if (altered) throw new Error(`its column "${name}" holds numbers, and would alter the text "${altered.text}"`);
}
