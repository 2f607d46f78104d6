import fs from 'node:fs';
import path from 'node:path';

/** A build plug-in that ships the licence of each package whose code is inlined. */
export function bundledLicences() {
  function notice(name) {
    const file = fs.readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}\n\n${fs.readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
  }
  return {
    name: 'bundled-licences',
    generateBundle(_, bundle) {
      const files = Object.values(bundle).flatMap((chunk) => chunk.moduleIds ?? []);
      const names = files.flatMap(
        (file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file.replaceAll('\\', '/'))?.[1] ?? [],
      );
      if (names.length === 0) return;
      const source = [...new Set(names)]
        .sort()
        .map(notice)
        .join(`\n${'-'.repeat(80)}\n\n`);
      this.emitFile({ type: 'asset', fileName: 'BUNDLED-LICENCES.txt', source });
    },
  };
}

/** A build plug-in that joins a folder's style sheets, in the order of their names. */
export function joinedStyles(folder, fileName) {
  return {
    name: 'joined-styles',
    generateBundle() {
      const sheets = fs.readdirSync(folder).sort();
      const source = sheets.map((name) => fs.readFileSync(path.join(folder, name), 'utf8')).join('\n');
      this.emitFile({ type: 'asset', fileName, source });
    },
  };
}

/** encoding-sniffer only looks up labels, so it is given the entry point that comes without the tables. */
export function snifferWithoutTables() {
  return {
    name: 'sniffer-without-tables',
    resolveId: {
      filter: { id: /^@exodus\/bytes\/encoding\.js$/ },
      handler(_, importer) {
        return importer.includes('encoding-sniffer') ? this.resolve('@exodus/bytes/encoding-lite.js', importer) : null;
      },
    },
  };
}

/**
 * In the declaration of an option group, each comment is printed at the end of the line before its option, where
 * TypeScript does not look for it. Nor does `stripInternal` reach into such an inferred type.
 */
export function documentedOptions() {
  return {
    name: 'documented-options',
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle).filter(({ code }) => code)) {
        chunk.code = chunk.code
          .replace(/(?<=[;{]) \/\*\*/g, '\n  /**')
          .replace(/\*\/(?=\w+\??: )/g, '*/\n  ')
          .replace(/^ *\/\*\* @internal.*\n *\w+: Option<.*>;\n/gm, '');
      }
    },
  };
}
