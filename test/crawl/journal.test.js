import path from 'node:path';
import { Journal } from '../../src/crawl/journal/journal.ts';
import { temporaryFolder } from '../support/folder.js';
import { storeSuite } from './store-suite.js';

storeSuite(() => {
  const file = path.join(temporaryFolder(), 'journal.sqlite');
  return (limits) => new Journal(limits, file);
});
