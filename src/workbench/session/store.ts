// What a workbench keeps of its work on one recipe, beside the crawler's cache.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { TagsiftError, UsageError } from '../../base/errors.ts';
import { ignoreInGit } from '../../base/private-files.ts';
import { type Database, IN_MEMORY } from '../../base/sqlite.ts';
import { explained, type FileFormat, lockFolder, openStateFile } from '../../base/state-file.ts';
import { defaultStateFolder } from '../../crawl/settings.ts';
import { pack, unpack } from '../../net/cache/format.ts';
import { NamedInputs } from '../../upkeep/named-inputs.ts';

const FORMAT: FileFormat = {
  pragmas: 'PRAGMA auto_vacuum = FULL',
  schema: 'CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL, brotli BLOB)',
  migrations: [],
};
const DATABASE = 'session.sqlite';
/** This file is there while the work has unsaved text or an unfinished crawl. */
const UNFINISHED = 'unfinished';
const SEAL = 'seal';

export const stateFolderOf = (recipe: string) => path.join(path.dirname(recipe), defaultStateFolder(recipe));
const folderOf = (recipe: string) => path.join(stateFolderOf(recipe), 'workbench');

/** The names of a folder's recipes that have unfinished work, the latest first. */
export function unfinishedIn(folder: string): string[] {
  const root = path.dirname(stateFolderOf(path.join(folder, 'any')));
  const since = (name: string) =>
    fs.statSync(path.join(folderOf(path.join(folder, name)), UNFINISHED), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const entries = fs.existsSync(root) ? fs.readdirSync(root, { withFileTypes: true }) : [];
  const names = entries.flatMap((entry) => (entry.isDirectory() && since(entry.name) ? entry.name : []));
  return names.sort((one, other) => since(other) - since(one));
}

/** Named values, each with bytes if it has any. Its folder is made by the first write. */
export class Store {
  /** Why it is only in memory, or has failed to write. */
  failure: string | undefined;
  /** Whether this user's workbench wrote it. One from a stranger's checkout must not say what the user has typed. */
  readonly isOwn: boolean = true;
  private readonly folder: string;
  private database: Database | undefined;
  private unlock: (() => void) | undefined;
  private isSealed = false;
  private isClosed = false;
  private isUnfinished: boolean | undefined;

  constructor(recipe: string) {
    this.folder = folderOf(recipe);
    if (!fs.existsSync(path.join(this.folder, DATABASE))) return;
    this.open();
    const seal = this.get<string>(SEAL);
    this.isSealed = seal !== undefined && new NamedInputs(this.folder).get(SEAL) === seal;
    this.isOwn = this.isSealed;
  }

  get isOnDisk(): boolean {
    return this.unlock !== undefined;
  }

  get<Value>(name: string): Value | undefined {
    const row = this.database?.get<{ json: string }>('SELECT json FROM notes WHERE name = ?', [name]);
    return row && JSON.parse(row.json);
  }

  bytes(name: string): Buffer | undefined {
    const brotli = this.database?.get<{ brotli: Buffer | null }>('SELECT brotli FROM notes WHERE name = ?', [
      name,
    ])?.brotli;
    return brotli ? unpack(brotli) : undefined;
  }

  set(name: string, value: unknown, bytes?: Uint8Array): void {
    // A page may arrive after the user has gone to another recipe.
    if (this.isClosed) return;
    const brotli = bytes && pack(bytes);
    const database = this.database ?? this.open();
    this.write(() => {
      database.run('INSERT OR REPLACE INTO notes VALUES (?, ?, ?)', [name, JSON.stringify(value), brotli]);
    });
  }

  delete(name: string): void {
    this.write(() => this.database?.run('DELETE FROM notes WHERE name = ?', [name]));
  }

  /** Marks all that it holds as this user's. */
  seal(): void {
    if (this.isSealed) return;
    const seal = randomUUID();
    this.set(SEAL, seal);
    if (this.isOnDisk) this.write(() => new NamedInputs(this.folder).set(SEAL, seal));
    this.isSealed = true;
  }

  setUnfinished(isUnfinished: boolean): void {
    if (!this.isOnDisk || isUnfinished === this.isUnfinished) return;
    const file = path.join(this.folder, UNFINISHED);
    this.write(() => {
      fs.rmSync(file, { force: true });
      ignoreInGit(this.folder, [UNFINISHED]);
      if (isUnfinished) fs.writeFileSync(file, '');
    });
    this.isUnfinished = isUnfinished;
  }

  close(): void {
    this.isClosed = true;
    this.release();
  }

  private release(): void {
    this.database?.close();
    this.unlock?.();
    [this.database, this.unlock] = [undefined, undefined];
  }

  private open(): Database {
    try {
      this.unlock = lockFolder(this.folder);
      this.database = openStateFile(path.join(this.folder, DATABASE), FORMAT);
    } catch (error) {
      if (!(error instanceof TagsiftError)) throw error;
      const isLocked = error instanceof UsageError && !this.unlock;
      this.failure = isLocked ? 'another workbench has this recipe open' : error.message;
      this.release();
      this.database = openStateFile(IN_MEMORY, FORMAT);
    }
    return this.database;
  }

  /** A full disk must not keep the user from typing, or from saving elsewhere. */
  private write(work: () => unknown): void {
    try {
      explained(this.folder, work);
    } catch (error) {
      if (!(error instanceof TagsiftError)) throw error;
      this.failure = error.message;
    }
  }
}
