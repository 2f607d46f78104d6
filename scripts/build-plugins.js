import fs from 'node:fs';
import path from 'node:path';

/** A build plug-in that ships the licence of each package whose code is inlined. */
export function bundledLicences(packages) {
  const notice = (name) => `${name}\n\n${fs.readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`;
  return {
    name: 'bundled-licences',
    generateBundle() {
      const source = packages.map(notice).join(`\n${'-'.repeat(80)}\n\n`);
      this.emitFile({ type: 'asset', fileName: 'BUNDLED-LICENCES.txt', source });
    },
  };
}

/** A build plug-in that copies a large JSON file beside the bundle, so that it is read only when required. */
export function keepApart(fileName) {
  return {
    name: 'keep-apart',
    resolveId(id, importer) {
      if (id !== `./${fileName}`) return null;
      this.emitFile({ type: 'asset', fileName, source: fs.readFileSync(path.join(path.dirname(importer), fileName)) });
      return { id, external: true };
    },
  };
}
