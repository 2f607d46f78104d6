// A coordinator or a worker. It answers "cpu" with the CPU seconds that it has used, and a crawl's options with its summary.
import { pathToFileURL } from 'node:url';

const RECIPE = { fields: { title: 'h1', price: { css: '.price', as: 'number' }, url: { page: 'url' } } };
const [library, role, queue] = process.argv.slice(2);
const { exportCrawl, runWorker } = await import(pathToFileURL(library));

process.on('message', async (message) => {
  const { user, system } = process.cpuUsage();
  process.send(
    message === 'cpu' ? (user + system) / 1e6 : await exportCrawl(RECIPE, { ...message, queue, onEvent() {} }),
  );
});
process.on('disconnect', () => process.exit());
process.send('ready');
if (role === 'worker') await runWorker({ queue, jobs: 1 });
