// Reads the format of the html5lib tests.
import fs from 'node:fs';
import path from 'node:path';

/** The cases of a .dat file, each with an `id` and a property for each of its sections. */
export function readDat(file, encoding = 'utf8') {
  const blocks = fs.readFileSync(file, encoding).split(/^#data\n/m);
  return blocks.slice(1).map((block, index) => {
    const sections = /^#(errors|new-errors|document-fragment|script-on|script-off|document|encoding)\n/m;
    const [data, ...rest] = block.split(sections);
    const one = { id: `${path.basename(file)} #${index + 1}`, data: data.slice(0, -1) };
    for (let i = 0; i < rest.length; i += 2) one[rest[i]] = rest[i + 1].replace(/\n+$/, '');
    return one;
  });
}
