import path from 'node:path';
import { Database, IN_MEMORY } from '../../base/sqlite.ts';

/**
 * A connection to which files are attached. libsql keeps a connection's own file open until the garbage collector has
 * freed its statements, and Windows cannot delete or rename an open file. One that is detached is closed at once.
 */
export class AttachedFiles extends Database {
  private readonly schemas: string[] = [];

  constructor() {
    super(IN_MEMORY);
    // With foreign keys on, dropping a table would delete the rows that refer to it.
    this.exec('PRAGMA foreign_keys = OFF; PRAGMA busy_timeout = 100; PRAGMA temp_store = FILE');
  }

  attach(file: string, schema: string): void {
    this.run(`ATTACH ? AS ${schema}`, [path.resolve(file)]);
    this.schemas.push(schema);
  }

  override close(): void {
    this.rollBack();
    for (const schema of this.schemas) this.exec(`DETACH ${schema}`);
    super.close();
  }
}
