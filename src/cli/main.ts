import { run } from './program.ts';
import { reportFatal } from './report.ts';

run(process.argv.slice(2)).catch(reportFatal);
