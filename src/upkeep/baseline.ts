// A baseline is a folder with two files for each page: its bytes, and JSON with its address and records.
import fs from 'node:fs';
import path from 'node:path';
import { decode } from '../base/encoding.ts';
import { OutputError, UsageError } from '../base/errors.ts';
import { ignoreInGit, makePrivateFolder } from '../base/private-files.ts';
import { describeError } from '../base/system-error.ts';
import { type Document, type ParseOptions, parse } from '../dom/document.ts';
import { whole, writeOutput } from '../export/destination.ts';
import { overlap, wordsOf } from '../infer/selectors/names.ts';
import type { Page } from '../input/index.ts';
import type { Fields } from '../recipe/plan.ts';
import { NamedInputs } from './named-inputs.ts';

const VERSION = 1;
const LONGEST_SLUG = 60;
const SNAPSHOT_FILE = /-[\da-f]{10}\.json$/;

/** Where a page came from, and so where it is read again. */
export interface Origin {
  /** `url` was an input; `file` is relative to the baseline's `root`; `other` is stdin, an archive or a recipe's start. */
  kind: 'url' | 'file' | 'other';
  source: string;
  /** It is the page of a record, which an item of `crawl.pages` without `match` reads. */
  isVisited?: boolean;
}

export interface Snapshot extends Origin {
  url?: string;
  contentType?: string;
  encoding?: string;
  records: Fields[];
}

export type PageOptions = Pick<ParseOptions, 'encoding' | 'maxPageBytes' | 'maxNodes'>;

export function parsePage({ bytes, url, contentType, encoding }: Page, options: PageOptions): Document {
  const { maxPageBytes, maxNodes } = options;
  return parse(bytes, { url, contentType, encoding: encoding ?? options.encoding, maxPageBytes, maxNodes });
}

/** A page that is read again keeps the address and encoding that its snapshot was given, unless it has its own. */
export function readAsSaved(page: Page, saved: Snapshot | undefined, options: PageOptions): Page {
  return { ...page, url: page.url ?? saved?.url, encoding: page.encoding ?? options.encoding ?? saved?.encoding };
}

export function shortHash(text: string): string {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex').slice(0, 10);
}

/** The baseline beside a recipe: `shop.yaml` has `shop.yaml.snapshots`. */
export function baselineOf(recipeFile: string): Baseline {
  return new Baseline(`${recipeFile}.snapshots`, 'beside-recipe');
}

export function baselineIn(folder: string): Baseline {
  return new Baseline(folder, 'chosen');
}

/** Whether a path is below a folder, and not hidden there as .git and .env are. Links are not followed. */
export function isVisibleIn(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return !path.isAbsolute(relative) && !relative.split(path.sep).some((name) => name.startsWith('.'));
}

/** A folder that the user has `chosen` may be a link to anywhere. One that is `state` is private, and not for git. */
type Place = 'beside-recipe' | 'chosen' | 'state';

export class Baseline {
  readonly folder: string;
  /** The folder that holds the baseline, and as a rule its recipe. */
  readonly root: string;
  private readonly place: Place;
  private readonly words = new Map<string, Set<string>>();

  constructor(folder: string, place: Place) {
    this.folder = folder;
    this.root = path.dirname(folder);
    this.place = place;
  }

  /** All snapshots, by file name. */
  list(): Snapshot[] {
    this.checkFolder();
    const files = fs.existsSync(this.folder) ? this.read(this.folder, (folder) => fs.readdirSync(folder)) : [];
    return files
      .filter((file) => SNAPSHOT_FILE.test(file))
      .sort()
      .map((file) => this.load(path.join(this.folder, file)));
  }

  /** As `list`, for work that needs some. */
  required(): Snapshot[] {
    const snapshots = this.list();
    if (snapshots.length > 0) return snapshots;
    throw new UsageError(
      `there is no baseline in ${this.folder}; save pages on which the recipe works with tagsift snapshot`,
    );
  }

  find(origin: Origin): Snapshot | undefined {
    const file = this.fileOf(origin, 'json');
    return fs.existsSync(file) ? this.load(file) : undefined;
  }

  /** Of these snapshots, the one whose words are most like a page's. */
  nearest(page: Document, snapshots: readonly Snapshot[], options: PageOptions = {}): Snapshot | undefined {
    if (snapshots.length < 2) return snapshots[0];
    const wanted = new Set(wordsOf(page.text));
    const likeness = snapshots.map((snapshot) => {
      if (!this.words.has(snapshot.source))
        this.words.set(snapshot.source, new Set(wordsOf(this.page(snapshot, options).text)));
      return overlap(wanted, this.words.get(snapshot.source) as Set<string>);
    });
    return snapshots[likeness.indexOf(Math.max(...likeness))];
  }

  /** The saved page, read as it was when it was saved. */
  page(snapshot: Snapshot, options: PageOptions = {}): Document {
    const bytes = this.readFile(this.fileOf(snapshot, 'html'));
    return parsePage({ ...snapshot, name: snapshot.source, bytes }, { ...options, encoding: undefined });
  }

  /** `inputs` are what the user named, which tells a typed URL from one in an archive. */
  async originOf({ name, url }: Pick<Page, 'name' | 'url'>, inputs: readonly string[] = [name]): Promise<Origin> {
    if (/^\s*https?:/i.test(name)) return { kind: (await isAmong(name, inputs)) ? 'url' : 'other', source: name };
    const isFile = name !== 'stdin' && fs.statSync(name, { throwIfNoEntry: false })?.isFile();
    if (!isFile) return { kind: 'other', source: url ?? name };
    return { kind: 'file', source: path.relative(this.root, name).replaceAll(path.sep, '/') };
  }

  /** What a snapshot says gives the page as it is now. */
  inputOf({ kind, source }: Origin): string {
    return kind === 'file' ? path.relative('.', path.resolve(this.root, source)) || '.' : source;
  }

  /** @internal Whether a path that exists stays in view below `root` once its links are followed. */
  reaches(file: string): boolean {
    return isVisibleIn(fs.realpathSync(this.root), fs.realpathSync(file));
  }

  /** @internal The URL or real path that this stood for when the user named it on this machine, if they did. */
  named({ source }: Origin): string | undefined {
    return this.namedInputs().get(source);
  }

  /** @internal Notes that the user has named the URL or file of a snapshot, so that it can be read again. */
  remember(origin: Origin, warn: (message: string) => void = process.emitWarning): void {
    if (origin.kind === 'other' || !fs.existsSync(this.fileOf(origin, 'json'))) return;
    const input = this.inputOf(origin);
    try {
      if (origin.kind === 'url') this.namedInputs().set(origin.source, input);
      else if (!isVisibleIn(this.root, input) || !this.reaches(input))
        this.namedInputs().set(origin.source, fs.realpathSync(input));
    } catch (error) {
      warn(
        `cannot remember that you named ${input}: ${describeError(error)}; set TAGSIFT_USER_STATE to a folder of yours`,
      );
    }
  }

  /** @internal Keeps a baseline that is state from other users and from git, also if an older version made it. */
  protect(): void {
    if (this.place !== 'state' || !fs.existsSync(this.folder)) return;
    this.checkFolder();
    this.write(() => {
      if (fs.statSync(this.folder).mode & 0o077) fs.chmodSync(this.folder, 0o700);
      ignoreInGit(this.root, [path.basename(this.folder)]);
    });
  }

  async save(
    { kind, source, isVisited }: Origin,
    { bytes, url, contentType, encoding }: Page,
    records: Fields[],
  ): Promise<void> {
    const origin = { kind, source, isVisited };
    const [htmlFile, jsonFile] = ['html', 'json'].map((extension) => this.plainFile(this.fileOf(origin, extension)));
    this.write(() => {
      if (this.place === 'state') return makePrivateFolder(this.folder);
      fs.mkdirSync(this.folder, { recursive: true });
      // Git must not change a page's line ends.
      const attributes = path.join(this.folder, '.gitattributes');
      if (!fs.lstatSync(attributes, { throwIfNoEntry: false })) fs.writeFileSync(attributes, '*.html -text\n');
    });
    this.protect();
    const json = JSON.stringify({ version: VERSION, ...origin, url, contentType, encoding, records }, null, 2);
    await writeOutput(whole(bytes), { file: htmlFile });
    await writeOutput(whole(`${json}\n`), { file: jsonFile });
    this.words.delete(source);
  }

  /** Keeps the saved page, with other records. */
  async update(snapshot: Snapshot, records: Fields[]): Promise<void> {
    const bytes = this.readFile(this.fileOf(snapshot, 'html'));
    await this.save(snapshot, { ...snapshot, name: snapshot.source, bytes }, records);
  }

  private fileOf({ source }: Origin, extension: string): string {
    const words = source
      .replace(/^https?:\/\/|\?.*|\.html?$/gi, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? ['page'];
    return path.join(
      this.folder,
      `${words.join('-').slice(-LONGEST_SLUG).replace(/^-/, '')}-${shortHash(source)}.${extension}`,
    );
  }

  private load(file: string): Snapshot {
    const bytes = this.readFile(file);
    const { version, ...snapshot } = this.read(file, () => ({ ...JSON.parse(decode(bytes)) }));
    if (version !== VERSION)
      throw new UsageError(`${file} is no snapshot of version ${VERSION}, which this tagsift reads`);
    const hasRecords =
      Array.isArray(snapshot.records) &&
      snapshot.records.every((record: unknown) => record && typeof record === 'object');
    if (typeof snapshot.source === 'string' && hasRecords) return snapshot;
    throw new UsageError(`${file} is damaged: it needs a "source" and a list of "records"`);
  }

  private namedInputs(): NamedInputs {
    return new NamedInputs(path.join(fs.realpathSync(this.root), path.basename(this.folder)));
  }

  /** Git carries symbolic links too, and through one any file could be read or replaced. */
  private checkFolder(): void {
    if (this.place === 'chosen' || !fs.existsSync(this.folder) || !fs.lstatSync(this.folder).isSymbolicLink()) return;
    if (this.place === 'beside-recipe' && this.reaches(this.folder)) return;
    throw new UsageError(
      `${this.folder} is a symbolic link to a place outside its folder or hidden in it; put the folder itself there`,
    );
  }

  /** The name, once it is known to be of no link, folder or device. The file need not exist. */
  private plainFile(file: string): string {
    this.checkFolder();
    if (
      !fs.existsSync(this.folder) ||
      this.read(file, () => fs.lstatSync(file, { throwIfNoEntry: false }))?.isFile() !== false
    )
      return file;
    throw new UsageError(`${file} is a symbolic link or otherwise no plain file, which a snapshot must be; delete it`);
  }

  private readFile(file: string): Buffer {
    return this.read(this.plainFile(file), () => fs.readFileSync(file));
  }

  private write(step: () => void): void {
    try {
      step();
    } catch (cause) {
      throw new OutputError(`cannot write ${this.folder}: ${describeError(cause)}`, { cause });
    }
  }

  private read<Result>(file: string, step: (file: string) => Result): Result {
    try {
      return step(file);
    } catch (cause) {
      throw new UsageError(`cannot read the baseline's ${file}: ${describeError(cause)}`, { cause });
    }
  }
}

/** However the URL is spelt there. */
async function isAmong(url: string, inputs: readonly string[]): Promise<boolean> {
  const { withoutCredentials } = await import('../net/target.ts');
  const normal = (text: string) => URL.parse(withoutCredentials(text))?.href.split('#', 1)[0];
  const wanted = normal(url);
  return wanted !== undefined && inputs.some((input) => normal(input) === wanted);
}
