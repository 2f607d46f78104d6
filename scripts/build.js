// Through the library, since tsdown's command prints a warning on Node 20 at every install.
import { build } from 'tsdown';

await build({ logLevel: 'error' });
