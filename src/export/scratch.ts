import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { removeOnExit } from '../base/temporary.ts';
import { cannotWrite } from './write-stream.ts';

/** A private folder for an export's working files, made when it is first asked for. */
export class ScratchFolder {
  private made: string | undefined;
  remove = () => {};

  get path(): string {
    if (this.made) return this.made;
    try {
      this.made = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-'));
    } catch (error) {
      throw cannotWrite(`working files in ${os.tmpdir()} (set TMPDIR to move them)`, error);
    }
    this.remove = removeOnExit(this.made);
    return this.made;
  }
}
