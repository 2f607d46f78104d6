// A process that runs one crawl of the benchmark's site, and sends back what it measured.
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const CONNECTIONS = 32;
const { tool, folder, peers, library, ...options } = JSON.parse(process.argv[2]);

/** Each gives a function that crawls and counts the records, so that loading is not timed. */
const TOOLS = {
  async tagsift(startClock) {
    const { exportCrawl } = await import(pathToFileURL(library));
    const recipe = { fields: { title: 'h1', price: '.price' }, crawl: { follow: 'a[href]' } };
    return async () => {
      const { records } = await exportCrawl(recipe, {
        ...options,
        ...{ delay: 0, concurrency: CONNECTIONS, perHost: CONNECTIONS, allowPrivate: true, proxy: false },
        lookup: (_name, _options, callback) => callback(null, [{ address: '127.0.0.1', family: 4 }]),
        state: folder,
        output: { file: path.join(folder, 'out.jsonl') },
        onEvent: ({ type }) => type === 'start' && options.seedsFile && startClock(),
      });
      return records;
    };
  },

  // Tuned: nothing on disk, no sessions, no logging, and all connections from the start.
  async crawlee() {
    const { CheerioCrawler, Configuration, log } = createRequire(path.join(peers, 'package.json'))('@crawlee/cheerio');
    log.setLevel(log.LEVELS.OFF);
    let records = 0;
    const settings = {
      minConcurrency: CONNECTIONS,
      maxConcurrency: CONNECTIONS,
      useSessionPool: false,
      async requestHandler({ $, enqueueLinks, pushData }) {
        await pushData({ title: $('h1').text(), price: $('.price').text() });
        records++;
        await enqueueLinks({ selector: 'a[href]' });
      },
    };
    const crawler = new CheerioCrawler(settings, new Configuration({ persistStorage: false }));
    return () => crawler.run(options.seeds).then(() => records);
  },
};

let start;
const startClock = () => {
  start = { time: performance.now(), cpu: process.cpuUsage() };
};
const crawl = await TOOLS[tool](startClock);
startClock();
const records = await crawl();
const { user, system } = process.cpuUsage(start.cpu);
const seconds = (performance.now() - start.time) / 1000;
process.send(
  { records, seconds, cpuSeconds: (user + system) / 1e6, peakMB: process.resourceUsage().maxRSS / 1024 },
  () => process.exit(),
);
