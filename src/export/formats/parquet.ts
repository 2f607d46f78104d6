import { ByteWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import type { Chunks, ColumnType, ExportContext, RecordBatch } from '../exporter.ts';
import { asText, fieldOf, typedValue } from '../values.ts';

const PARQUET_TYPES = { text: 'STRING', json: 'JSON', integer: 'INT64', number: 'DOUBLE', boolean: 'BOOLEAN' } as const;

/** A row group is held in memory. So is a note on each column of each group, which is why wide tables get larger groups. */
const ROW_GROUP_BYTES = { least: 4 * 1024 ** 2, perColumn: 256 * 1024, most: 64 * 1024 ** 2 };
const BYTES_PER_VALUE = 32;
const LONGEST_WITH_STATISTICS = 16 * 1024;

export async function* write(batches: AsyncIterable<RecordBatch>, { survey }: ExportContext): Chunks {
  const writer = new ByteWriter();
  const columnData = survey.map(({ name }) => ({ name, data: [] as unknown[] }));
  const typed = survey.map(({ name, type }) => ({ name, data: [], type: PARQUET_TYPES[type] }));
  const parquet = new ParquetWriter({
    writer,
    schema: schemaFromColumnData({ columnData: typed }),
    createdBy: 'tagsift',
    // The writer keeps each group's least and greatest values, whole, to the end.
    statistics: survey.every(({ longest }) => longest <= LONGEST_WITH_STATISTICS),
  });
  const takeBytes = () => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };

  const { least, perColumn, most } = ROW_GROUP_BYTES;
  const groupBytes = Math.min(most, Math.max(least, perColumn * survey.length));
  let size = 0;
  const writeRowGroup = async () => {
    await parquet.write({ columnData, rowGroupSize: columnData[0].data.length });
    for (const column of columnData) column.data = [];
    size = 0;
  };
  for await (const { records } of batches) {
    for (const record of records) {
      for (let index = 0; index < survey.length; index++) {
        const { name, type } = survey[index];
        const value = parquetValue(fieldOf(record, name), type);
        columnData[index].data.push(value);
        size += BYTES_PER_VALUE + (type === 'json' || type === 'text' ? asText(value).length : 0);
      }
      if (size < groupBytes) continue;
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
