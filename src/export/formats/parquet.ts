import { ByteWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import type { Chunks, ColumnType, ExportContext, RecordBatch } from '../exporter.ts';
import { fieldOf, typedValue } from '../values.ts';

const PARQUET_TYPES = { text: 'STRING', json: 'JSON', integer: 'INT64', number: 'DOUBLE', boolean: 'BOOLEAN' } as const;

/** A row group is held in memory, so it ends at about this many bytes. */
const ROW_GROUP_BYTES = 4 * 1024 * 1024;
const BYTES_PER_VALUE = 32;

export async function* write(batches: AsyncIterable<RecordBatch>, { survey }: ExportContext): Chunks {
  const writer = new ByteWriter();
  const columnData = survey.map(({ name }) => ({ name, data: [] as unknown[] }));
  const typed = survey.map(({ name, type }) => ({ name, data: [], type: PARQUET_TYPES[type] }));
  const parquet = new ParquetWriter({
    writer,
    schema: schemaFromColumnData({ columnData: typed }),
    createdBy: 'tagsift',
  });
  const takeBytes = () => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };

  let size = 0;
  const writeRowGroup = async () => {
    await parquet.write({ columnData, rowGroupSize: columnData[0].data.length });
    for (const column of columnData) column.data = [];
    size = 0;
  };
  for await (const { records } of batches) {
    for (const record of records) {
      for (let index = 0; index < survey.length; index++) {
        const { name, type, longest } = survey[index];
        const value = parquetValue(fieldOf(record, name), type);
        columnData[index].data.push(value);
        size += BYTES_PER_VALUE + (typeof value === 'string' ? value.length : type === 'json' ? longest : 0);
      }
      if (size < ROW_GROUP_BYTES) continue;
      await writeRowGroup();
      yield takeBytes();
    }
  }
  if (size > 0) await writeRowGroup();
  await parquet.finish();
  yield takeBytes();
}

function parquetValue(value: unknown, type: ColumnType): unknown {
  // The library writes JSON columns out itself.
  if (value === null || type === 'json') return value;
  return type === 'integer' ? BigInt(value as number) : typedValue(value, type);
}
