// A baseline is a folder with two files for each page: its bytes, and JSON with its address and records.
import fs from 'node:fs';
import path from 'node:path';
import { decode } from '../base/encoding.ts';
import { OutputError, UsageError } from '../base/errors.ts';
import { describeError } from '../base/system-error.ts';
import { type Document, type ParseOptions, parse } from '../dom/document.ts';
import { whole, writeOutput } from '../export/destination.ts';
import type { Page } from '../input/index.ts';
import type { Fields } from '../recipe/plan.ts';
import { overlap, wordsOf } from './names.ts';

const crypto = () => process.getBuiltinModule('node:crypto');

const VERSION = 1;
const LONGEST_SLUG = 60;
const SNAPSHOT_FILE = /-[\da-f]{10}\.json$/;

/** Where a page came from, and so where it is read again. */
export interface Origin {
  /** `url` was named by the user; `file` is relative to the folder that holds the baseline; `other` is stdin or an archive. */
  kind: 'url' | 'file' | 'other';
  source: string;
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
  return crypto().createHash('sha256').update(text).digest('hex').slice(0, 10);
}

/** The baseline beside a recipe: `shop.yaml` has `shop.yaml.snapshots`. */
export function baselineOf(recipeFile: string): Baseline {
  return baselineIn(`${recipeFile}.snapshots`);
}

export function baselineIn(folder: string): Baseline {
  return new Baseline(folder);
}

export class Baseline {
  readonly folder: string;
  private readonly words = new Map<string, Set<string>>();

  constructor(folder: string) {
    this.folder = folder;
  }

  /** All snapshots, by file name. */
  list(): Snapshot[] {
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
    const bytes = this.read(this.fileOf(snapshot, 'html'), (file) => fs.readFileSync(file));
    return parsePage({ ...snapshot, name: snapshot.source, bytes }, { ...options, encoding: undefined });
  }

  /** `inputs` are what the user named, which tells a typed URL from one in an archive. */
  async originOf({ name, url }: Pick<Page, 'name' | 'url'>, inputs: readonly string[] = [name]): Promise<Origin> {
    const { withoutCredentials } = await import('../net/target.ts');
    if (/^\s*https?:/i.test(name))
      return { kind: inputs.map(withoutCredentials).includes(name) ? 'url' : 'other', source: name };
    if (!fs.statSync(name, { throwIfNoEntry: false })?.isFile()) return { kind: 'other', source: url ?? name };
    return { kind: 'file', source: path.relative(path.dirname(this.folder), name).replaceAll(path.sep, '/') };
  }

  /** The input that gives the page as it is now. */
  inputOf({ kind, source }: Origin): string {
    return kind === 'file' ? path.relative('.', path.resolve(path.dirname(this.folder), source)) : source;
  }

  async save({ kind, source }: Origin, { bytes, url, contentType, encoding }: Page, records: Fields[]): Promise<void> {
    const origin = { kind, source };
    try {
      fs.mkdirSync(this.folder, { recursive: true });
      // Git must not change a page's line ends.
      const attributes = path.join(this.folder, '.gitattributes');
      if (!fs.existsSync(attributes)) fs.writeFileSync(attributes, '*.html -text\n');
    } catch (cause) {
      throw new OutputError(`cannot write ${this.folder}: ${describeError(cause)}`, { cause });
    }
    const json = JSON.stringify({ version: VERSION, ...origin, url, contentType, encoding, records }, null, 2);
    await writeOutput(whole(bytes), { file: this.fileOf(origin, 'html') });
    await writeOutput(whole(`${json}\n`), { file: this.fileOf(origin, 'json') });
    this.words.delete(source);
  }

  /** Keeps the saved page, with other records. */
  async update(snapshot: Snapshot, records: Fields[]): Promise<void> {
    const bytes = this.read(this.fileOf(snapshot, 'html'), (file) => fs.readFileSync(file));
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
    const { version, ...snapshot } = this.read(file, () => ({ ...JSON.parse(decode(fs.readFileSync(file))) }));
    if (version !== VERSION)
      throw new UsageError(`${file} is no snapshot of version ${VERSION}, which this tagsift reads`);
    const hasRecords =
      Array.isArray(snapshot.records) &&
      snapshot.records.every((record: unknown) => record && typeof record === 'object');
    if (typeof snapshot.source === 'string' && hasRecords) return snapshot;
    throw new UsageError(`${file} is damaged: it needs a "source" and a list of "records"`);
  }

  private read<Result>(file: string, step: (file: string) => Result): Result {
    try {
      return step(file);
    } catch (cause) {
      throw new UsageError(`cannot read the baseline's ${file}: ${describeError(cause)}`, { cause });
    }
  }
}
