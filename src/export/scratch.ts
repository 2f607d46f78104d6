import os from 'node:os';
import { makeTemporaryFolder, type Temporary } from '../base/temporary.ts';
import { cannotWrite } from './write-stream.ts';

/** A private folder for an export's working files, made when it is first asked for. */
export class ScratchFolder {
  private readonly parent: string | undefined;
  private made: Temporary | undefined;

  constructor(parent: string | undefined) {
    this.parent = parent;
  }

  get path(): string {
    try {
      this.made ??= makeTemporaryFolder(this.parent ?? os.tmpdir());
    } catch (error) {
      throw cannotWrite(`working files in ${this.parent ?? `${os.tmpdir()} (set TMPDIR to move them)`}`, error);
    }
    return this.made.path;
  }

  remove(): void {
    this.made?.remove();
  }
}
