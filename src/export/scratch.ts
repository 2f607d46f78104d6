import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { removeOnExit } from '../base/temporary.ts';
import { cannotWrite } from './write-stream.ts';

/** A private folder for an export's working files, made when it is first asked for. */
export class ScratchFolder {
  private readonly parent: string | undefined;
  private made: string | undefined;
  remove = () => {};

  constructor(parent: string | undefined) {
    this.parent = parent;
  }

  get path(): string {
    if (this.made) return this.made;
    try {
      this.made = fs.mkdtempSync(path.join(this.parent ?? os.tmpdir(), 'tagsift-'));
    } catch (error) {
      throw cannotWrite(`working files in ${this.parent ?? `${os.tmpdir()} (set TMPDIR to move them)`}`, error);
    }
    this.remove = removeOnExit(this.made);
    return this.made;
  }
}
