import fs from 'node:fs';
import path from 'node:path';

/** A build plug-in that ships the licence of each package whose code is inlined. */
export function bundledLicences() {
  const notice = (name) => `${name}\n\n${fs.readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`;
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

/**
 * Makes the top-level functions and classes of a chunk constants. V8 checks a `function` or `var` binding
 * before each call that it has inlined, as someone could have assigned to it; a `const` it simply trusts.
 */
export function constantBindings(chunkName) {
  return {
    name: 'constant-bindings',
    renderChunk(code, { name, fileName }) {
      if (name !== chunkName || !fileName.endsWith('.js')) return null;
      let functions = '';
      let rest = '';
      let copied = 0;
      for (const node of this.parse(code).body) {
        const isClass = node.kind === 'var' && node.declarations.every(({ init }) => init?.type === 'ClassExpression');
        if (node.type !== 'FunctionDeclaration' && !isClass) continue;
        rest +=
          code.slice(copied, node.start) + (isClass ? `const${code.slice(node.start + 'var'.length, node.end)}` : '');
        // Declarations are hoisted, so the constants have to come first.
        if (!isClass)
          functions += `const ${node.id.name} = ${code.slice(node.start, node.id.start)}${code.slice(node.id.end, node.end)};\n`;
        copied = node.end;
      }
      return functions + rest + code.slice(copied);
    },
  };
}
