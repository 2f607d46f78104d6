import fs from 'node:fs';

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
