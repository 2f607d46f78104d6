// A worker process that answers each message with the CPU seconds that it has used.
import { runWorker } from '../../dist/index.js';

process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send((user + system) / 1e6);
});
process.on('disconnect', () => process.exit());
await runWorker({ queue: process.argv[2], jobs: 1 });
