import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { tokenizer, tokTypes } from 'acorn';
import MagicString from 'magic-string';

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

/** A build plug-in that gives a file of its own to what a function requires of an inlined package. */
export function lazyPackages(inlined) {
  return {
    name: 'lazy-packages',
    resolveId: {
      order: 'pre',
      async handler(id, importer, { kind }) {
        const isOurs = !importer?.includes('node_modules') && inlined.some((pattern) => pattern.test(id));
        if (kind !== 'require-call' || !(isOurs || id.endsWith('.encodings.json'))) return null;
        const name = id.replace(/^\W+|\.js$/g, '').replaceAll('/', '-');
        const { id: file } = await this.resolve(id, importer);
        const isData = name.endsWith('.json');
        const fileName = isData ? name : `${name}.cjs`;
        this.emitFile(
          isData
            ? { type: 'asset', fileName, source: fs.readFileSync(file) }
            : { type: 'chunk', fileName, id: file, preserveSignature: 'strict' },
        );
        return { id: `./${fileName}`, external: true };
      },
    },
  };
}

/** Gets Node's own modules without `require`, which a program that is bundled into an ES module does not have. */
export function builtInsWithoutRequire() {
  return {
    name: 'built-ins-without-require',
    renderChunk: (code) =>
      code
        .replace(/(?<![\w$.])require\("([\w:/]+)"\)/g, (call, name) =>
          isBuiltin(name) ? `process.getBuiltinModule("${name}")` : call,
        )
        // The bundler would copy each of their members, for each file.
        .replace(/^(node_\w+) = [\w$.]+__toESM\(\1, 1\);/gm, '$1 = { __proto__: $1, default: $1 };'),
  };
}

/** Commander loads child_process, and with it all of Node's networking, for subcommands of a kind that we lack. */
export function withoutSubprocesses() {
  return {
    name: 'without-subprocesses',
    transform: {
      filter: { id: /commander[\\/]lib[\\/]command\.js$/ },
      handler: (code) => code.replace("require('node:child_process')", 'undefined'),
    },
  };
}

/** Unpacks the table of character references now. `entities` would take 2 ms over that in each run. */
export function unpackedEntities() {
  const UNPACKING = 'initDecodeData(htmlDecodeData)';
  const written = (value) => {
    if (!ArrayBuffer.isView(value)) return JSON.stringify(value);
    const base64 = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
    return `new ${value.constructor.name}(new Uint8Array(Buffer.from('${base64}', 'base64')).buffer)`;
  };
  return {
    name: 'unpacked-entities',
    transform: {
      filter: { id: /entities[\\/]dist[\\/]decode\.js$/ },
      async handler(code, file) {
        if (!code.includes(UNPACKING)) throw new Error(`${file} no longer has ${UNPACKING}`);
        const beside = (name) => import(new URL(name, pathToFileURL(file)));
        const { initDecodeData } = await beside('internal/decode-data-format.js');
        const { htmlDecodeData } = await beside('generated/decode-data-html.js');
        const parts = Object.entries(initDecodeData(htmlDecodeData)).map(([name, part]) => `${name}: ${written(part)}`);
        return code.replace(UNPACKING, () => `({ ${parts.join(', ')} })`);
      },
    },
  };
}

/**
 * Makes a chunk's top-level functions, classes and imports constants. V8 checks a `function` or `var` binding before
 * each call that it has inlined, as someone could have assigned to it; a `const` it simply trusts.
 */
export function constantBindings() {
  return {
    name: 'constant-bindings',
    renderChunk(code) {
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
      return withPlainExports(withConstantImports(`'use strict';\n${functions}${rest}${code.slice(copied)}`));
    },
  };
}

/** No module of ours exports a variable, so no export needs a getter. */
function withPlainExports(code) {
  const getter =
    /^Object\.defineProperty\(exports, ['"](\w+)['"], \{\s+enumerable: true,\s+get: function ?\(\) \{\s+return (.+);\s+\}\s+\}\);/gm;
  return code.replace(getter, 'exports.$1 = $2;');
}

/** Each use of an import would otherwise look it up in the other chunk's exports. */
function withConstantImports(code) {
  let result = code;
  for (const [line, chunk] of code.matchAll(/^const (require_\w+(?:\$\d+)?) = require\(['"]\.\/.*$/gm)) {
    const names = new Set();
    const uses = new RegExp(String.raw`\b${chunk.replace('$', '\\$')}\.([\w$]+)`, 'g');
    result = result.replace(uses, (_, name) => names.add(name) && `${chunk}$${name}`);
    const constants = [...names].map((name) => `\nconst ${chunk}$${name} = ${chunk}.${name};`);
    result = result.replace(line, () => line + constants.join(''));
  }
  return result;
}

/** A build plug-in that escapes what is beyond ASCII in strings and patterns. Such a file is read in half the time. */
export function asciiLiterals() {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return {
    name: 'ascii-literals',
    generateBundle(_, bundle) {
      for (const chunk of Object.values(bundle).filter(({ type }) => type === 'chunk')) {
        const { code } = chunk;
        let result = '';
        let copied = 0;
        for (const { type, start, end } of tokenizer(code, { ecmaVersion: 'latest' })) {
          if (type !== tokTypes.string && type !== tokTypes.regexp) continue;
          result += code.slice(copied, start) + code.slice(start, end).replace(/[\u0080-\uffff]/g, escaped);
          copied = end;
        }
        chunk.code = result + code.slice(copied);
      }
    },
  };
}

/** A loop at the top level would make V8 compile all of a chunk's start-up code, which runs once, to machine code. */
export function loopsInFunctions() {
  return {
    name: 'loops-in-functions',
    renderChunk(code) {
      const output = new MagicString(code);
      for (const { type, init, left, start, end } of this.parse(code).body) {
        if (!type.startsWith('For') || (init ?? left)?.kind === 'var') continue;
        output.appendLeft(start, '(() => {').appendRight(end, '})();');
      }
      return output.toString();
    },
  };
}
