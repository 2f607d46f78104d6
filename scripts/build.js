// Through the library, since tsdown's command prints a warning on Node 20 at every install.
import fs from 'node:fs';
import { build } from 'tsdown';

fs.rmSync('dist', { recursive: true, force: true });
await build({ logLevel: 'error' });
