import { expect, test } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';

test('every kind of value can be bound, alone too', () => {
  const database = new Database(':memory:');
  const back = (value) => database.get('SELECT ? AS value', [value]).value;
  expect([true, undefined, 'é', 1.5].map(back)).toEqual([1, null, 'é', 1.5]);
  expect(back(new Uint8Array([0, 1, 2]).subarray(1))).toEqual(Buffer.from([1, 2]));
  expect(database.get('SELECT CAST(? AS BLOB) AS value', ['a\0b']).value.toString()).toBe('a\0b');
});

test('a transaction that throws leaves nothing', () => {
  const database = new Database(':memory:');
  database.exec('CREATE TABLE t (a UNIQUE)');
  const insert = () => database.run('INSERT INTO t VALUES (?)', [1]);
  expect(() => database.transaction(() => insert() + insert())).toThrow('UNIQUE');
  expect(database.all('SELECT a FROM t')).toEqual([]);
  expect(database.transaction(insert)).toBe(1);
});
