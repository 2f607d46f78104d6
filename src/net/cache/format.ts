import zlib from 'node:zlib';
import type { FileFormat } from '../../base/state-file.ts';
import { urlIdentity } from '../../base/url-identity.ts';
import type { CacheEntry } from '../steps/cache.ts';
import { decodeWhole, originalOf, type WholeCoding } from '../whole-coding.ts';

/** In a key, in the place of a login's digest. The first format did not record who had fetched a page. */
export const GUEST = 'guest';
export const UNKNOWN = 'unknown';

/**
 * A key is a login, a space and a fingerprint. Bodies have a table of their own, so that noting a use does not write them
 * again. A body is Brotli unless its head names another coding.
 */
export const CACHE_FORMAT: FileFormat = {
  pragmas: 'PRAGMA page_size = 8192; PRAGMA cache_size = -4000; PRAGMA wal_autocheckpoint = 4000',
  schema: `
    CREATE TABLE answers (
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, used INTEGER NOT NULL, size INTEGER NOT NULL, head TEXT NOT NULL
    );
    CREATE INDEX answers_by_use ON answers (used);
    CREATE TABLE bodies (id INTEGER PRIMARY KEY, brotli BLOB NOT NULL);
    CREATE TRIGGER drop_body AFTER DELETE ON answers BEGIN DELETE FROM bodies WHERE id = old.id; END`,
  migrations: [
    (database) => {
      database.exec('ALTER TABLE answers RENAME COLUMN url TO key');
      // Of URLs that are now one, a page outranks a redirect to it, and the others are left to be pruned.
      const next = `SELECT id, key FROM answers WHERE id > ? AND (id IN (SELECT id FROM bodies)) = ? ORDER BY id LIMIT 1`;
      for (const hasBody of [true, false]) {
        const after = (id: number) => database.get<{ id: number; key: string }>(next, [id, hasBody]);
        for (let row = after(0); row; row = after(row.id)) {
          database.run('UPDATE OR IGNORE answers SET key = ? WHERE id = ?', [
            `${UNKNOWN} ${urlIdentity(row.key)}`,
            row.id,
          ]);
        }
      }
    },
  ],
};

/** Brotli's lowest quality packs pages as tightly as gzip's, in half the time. */
const PACKING = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 0, [zlib.constants.BROTLI_PARAM_LGWIN]: 18 } };
export const NO_BYTES = Buffer.alloc(0);

export const pack = (body: Uint8Array) => (body.length > 0 ? zlib.brotliCompressSync(body, PACKING) : NO_BYTES);
export const unpack = (packed: Buffer, coding: WholeCoding = 'br') =>
  packed.length > 0 ? decodeWhole(packed, coding) : NO_BYTES;

/** An answer as it is stored: its body packed, and its entry with the checksum. */
export function packedAnswer(entry: CacheEntry, body: Uint8Array): [CacheEntry, Buffer] {
  const { coding, bytes } = originalOf(body) ?? { coding: undefined, bytes: pack(body) };
  return ['failure' in entry ? entry : { coding, checksum: zlib.crc32(bytes), ...entry }, bytes];
}
