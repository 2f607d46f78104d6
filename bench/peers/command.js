// node command.js PEER JOB ENCODING FILE-OR-FOLDER: the script that a peer's user would run in place of a command.
import fs from 'node:fs';
import path from 'node:path';
import { inputFor } from './common.js';

const [name, job, encoding, input] = process.argv.slice(2);
const peer = await import(`./${name}.js`);
const files = fs.statSync(input).isFile() ? [input] : fs.readdirSync(input).map((file) => path.join(input, file));
for (const file of files) {
  const result = await peer[job](inputFor(peer, fs.readFileSync(file), encoding));
  const isText = typeof result === 'string' || Buffer.isBuffer(result);
  const lines = () => [result].flat().map((item) => `${typeof item === 'string' ? item : JSON.stringify(item)}\n`);
  process.stdout.write(isText ? result : lines().join(''));
}
