// Through the library, since tsdown's command prints a warning on Node 20 at every install.
import fs from 'node:fs';
import { build } from 'tsdown';
import { hashOfSources, STAMP } from './build-stamp.js';

const hash = hashOfSources();
fs.rmSync('dist', { recursive: true, force: true });
await build({ logLevel: 'error' });
fs.writeFileSync(STAMP, hash);
