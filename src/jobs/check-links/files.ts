import fs from 'node:fs';
import path from 'node:path';
import { describeError } from '../../base/system-error.ts';

export type Located = { file: string; reason?: undefined } | { file?: undefined; reason: string };

const INDEX_NAMES = ['index.html', 'index.htm', 'index.xhtml', 'index.shtml', 'index.php'];
const NO_FILE = 'no such file';

/** Finds files as a web server on Linux would, whatever this disk makes of case. */
export class CaseSensitiveFiles {
  private readonly listings = new Map<string, Map<string, string>>();
  private readonly cleanUrls: boolean;

  constructor(cleanUrls: boolean) {
    this.cleanUrls = cleanUrls;
  }

  /** `names` are a path's decoded segments. The last is empty after a slash. */
  locate(root: string, names: string[]): Located {
    let file = root;
    try {
      for (const [index, name] of names.entries()) {
        if (name === '') continue;
        const isLast = index === names.length - 1;
        const listing = this.listingOf(file);
        const page = isLast ? listing.get(`${name}.html`.normalize()) : undefined;
        const found = name === '..' ? name : ((this.cleanUrls ? page : undefined) ?? listing.get(name.normalize()));
        if (found === undefined) return { reason: NO_FILE + hint(name, listing, page) };
        file = path.join(file, found);
        if (fs.statSync(file).isDirectory()) continue;
        return isLast ? { file } : { reason: `${found} is a file, not a folder` };
      }
      const index = INDEX_NAMES.find((name) => this.listingOf(file).has(name));
      return index ? { file: path.join(file, index) } : { reason: 'the folder has no index.html' };
    } catch (error) {
      return { reason: describeError(error) };
    }
  }

  /** By composed name, as macOS may store accents apart from their letters. */
  private listingOf(folder: string): Map<string, string> {
    const listing =
      this.listings.get(folder) ?? new Map(fs.readdirSync(folder).map((name) => [name.normalize(), name]));
    this.listings.set(folder, listing);
    return listing;
  }
}

function hint(name: string, listing: Map<string, string>, page: string | undefined): string {
  if (page) return `; if the server finds ${page} for it, add \`cleanUrls\``;
  const lower = name.toLowerCase();
  for (const other of listing.keys()) if (other.toLowerCase() === lower) return `; ${other} differs in case`;
  return '';
}
