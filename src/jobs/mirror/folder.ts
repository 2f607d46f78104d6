import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { explained } from '../../base/state-file.ts';
import { digest } from '../../export/file-names.ts';
import type { PreferredPath } from './file-names.ts';

/** No URL's path starts with a dot. */
const STATE = '.tagsift-mirror';
const FILES_FORMAT = 1;

/** What two names have in common if any file system takes them for one. */
const folded = (name: string) => name.toLowerCase().toUpperCase().normalize('NFD');

/**
 * The target folder. It gives each URL a file of its own, remembers that between runs, and passes over whatever else
 * is there: a file of the user's is never replaced, and a symbolic link is never followed. Paths here use `/`.
 */
export class MirrorFolder {
  readonly state: string;
  private readonly root: string;
  private readonly files = new Map<string, string>();
  private readonly takenFiles = new Set<string>();
  /** From the folded path to the spelling in use. */
  private readonly folders = new Map<string, string>();

  constructor(root: string) {
    this.root = root;
    this.state = path.join(root, STATE);
    explained(root, () => {
      fs.mkdirSync(root, { recursive: true });
      const names = this.stat(STATE)?.isDirectory()
        ? fs.readdirSync(this.state).map((name) => `${STATE}/${name}`)
        : [STATE];
      const link = names.find((name) => this.stat(name)?.isSymbolicLink());
      if (link)
        throw new UsageError(`${this.pathOf(link)} is a symbolic link, which could lead out of the folder; remove it`);
    });
  }

  pathOf(file: string): string {
    return path.join(this.root, file);
  }

  /** Bodies wait here until the crawl has shown which links lead to a saved file. */
  keepBody(url: string, body: Uint8Array): void {
    this.write(bodyName(url), body);
  }

  body(url: string): Buffer {
    try {
      return fs.readFileSync(this.pathOf(bodyName(url)));
    } catch (cause) {
      throw new UsageError(`what was fetched from ${url} is gone from ${this.state}; add \`restart\``, {
        cause,
      });
    }
  }

  dropBodies(): void {
    explained(this.state, () => fs.rmSync(path.join(this.state, 'bodies'), { recursive: true, force: true }));
  }

  loadNames(): void {
    const file = path.join(this.state, 'files.json');
    if (!fs.existsSync(file)) return;
    let stored: { format: number; files: Record<string, string> };
    try {
      stored = JSON.parse(fs.readFileSync(file, 'utf8'));
    } catch (cause) {
      throw new UsageError(`${file} is damaged; mirror into an empty folder`, { cause });
    }
    if (stored?.format !== FILES_FORMAT) {
      throw new UsageError(
        `${file} has format ${stored?.format}, and this tagsift reads format ${FILES_FORMAT}; mirror into an empty folder`,
      );
    }
    for (const [url, name] of Object.entries(stored.files)) if (!/(^|\/)[./]|[\\:]/.test(name)) this.take(url, name);
  }

  /** Before the files are written, so that a run that is killed knows them as its own. */
  saveNames(): void {
    this.write(
      `${STATE}/files.json`,
      JSON.stringify({ format: FILES_FORMAT, files: Object.fromEntries(this.files) }, null, 1),
    );
  }

  /** The file that an earlier run saved for a URL, if it is still there. */
  earlierFile(url: string): string | undefined {
    const file = this.files.get(url);
    return file && explained(this.root, () => this.isPlain(file) && this.stat(file)) ? file : undefined;
  }

  claim(url: string, { folders, stem, extension }: PreferredPath): string {
    return explained(this.root, () => {
      const earlier = this.files.get(url);
      if (earlier?.endsWith(extension) && this.isPlain(earlier)) return earlier;
      let parent = '';
      for (const name of folders) {
        const folder = firstFree(parent + name, '', name, (candidate) => {
          return (
            !this.takenFiles.has(folded(candidate)) && this.stat(this.spelling(candidate))?.isDirectory() !== false
          );
        });
        this.folders.set(folded(folder), this.spelling(folder));
        parent = `${this.spelling(folder)}/`;
      }
      const file = firstFree(parent + stem, extension, url, (candidate) => {
        return !this.takenFiles.has(folded(candidate)) && !this.folders.has(folded(candidate)) && !this.stat(candidate);
      });
      this.take(url, file);
      return file;
    });
  }

  /** Replaces the file whole, and never writes through a link. */
  write(file: string, content: Uint8Array | string): void {
    const target = this.pathOf(file);
    const draft = path.join(this.state, 'draft');
    explained(target, () => {
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(draft, content);
      fs.renameSync(draft, target);
    });
  }

  private take(url: string, file: string): void {
    this.files.set(url, file);
    this.takenFiles.add(folded(file));
    for (const folder of foldersOf(file)) this.folders.set(folded(folder), folder);
  }

  private spelling(folder: string): string {
    return this.folders.get(folded(folder)) ?? folder;
  }

  /** Whether nothing but folders and a file have come to stand on this path. */
  private isPlain(file: string): boolean {
    return (
      foldersOf(file).every((folder) => this.stat(folder)?.isDirectory() !== false) &&
      this.stat(file)?.isFile() !== false
    );
  }

  private stat(file: string): fs.Stats | undefined {
    return fs.lstatSync(this.pathOf(file), { throwIfNoEntry: false });
  }
}

const bodyName = (url: string) => `${STATE}/bodies/${digest(url, 40)}`;
const foldersOf = (file: string) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));

function firstFree(stem: string, extension: string, seed: string, isFree: (name: string) => boolean): string {
  let name = stem + extension;
  for (let attempt = 0; !isFree(name); attempt++) name = `${stem}-${digest(`${attempt} ${seed}`)}${extension}`;
  return name;
}
