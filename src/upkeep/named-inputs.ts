// What the user has named for each baseline. Snapshots travel in git, so they cannot vouch for that themselves.
// It is kept in the user's home, in a file for each input, so that runs at the same time lose nothing.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ignoreInGit, makePrivateFolder } from '../base/private-files.ts';

const VERSION = 1;
const SUBFOLDER = 'named';
const OTHERS_ACCESS = process.platform === 'win32' ? 0 : 0o077;

/** XDG_STATE_HOME is not consulted, as cron does not have the login shell's value. */
function userStateFolder(): string {
  return process.env.TAGSIFT_USER_STATE || path.join(os.homedir() || os.userInfo().homedir, '.local/state/tagsift');
}

export class NamedInputs {
  private readonly baseline: string;

  /** `baseline` is the absolute path of its folder. */
  constructor(baseline: string) {
    this.baseline = baseline;
  }

  /** What a snapshot's source stood for when the user named it: a URL, or the real path of a file. */
  get(source: string): string | undefined {
    try {
      const file = this.fileOf(source);
      // Where the home folder is itself a checkout, what git wrote there can be read by others.
      if (fs.lstatSync(file).mode & OTHERS_ACCESS) return undefined;
      const { version, target } = JSON.parse(fs.readFileSync(file, 'utf8'));
      return version === VERSION ? target : undefined;
    } catch {
      // A lost or damaged entry grants nothing, and is written anew when the input is named again.
      return undefined;
    }
  }

  set(source: string, target: string): void {
    if (this.get(source) === target) return;
    const file = this.fileOf(source);
    makePrivateFolder(path.dirname(file));
    ignoreInGit(userStateFolder(), [SUBFOLDER]);
    fs.rmSync(file, { force: true });
    const entry = { version: VERSION, baseline: this.baseline, source, target };
    fs.writeFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  }

  private fileOf(source: string): string {
    const hash = process
      .getBuiltinModule('node:crypto')
      .createHash('sha256')
      .update(`${this.baseline}\0${source}`)
      .digest('hex');
    return path.join(userStateFolder(), SUBFOLDER, `${hash}.json`);
  }
}
