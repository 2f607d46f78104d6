// Writes docs/commands.md from the help of the built command: npm run docs
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
export const COMMAND_DOCS = path.join(root, 'docs/commands.md');

const INTRODUCTION = `# Commands

This page is generated from the commands' definitions by \`npm run docs\`. [Input](input.md) says what an input can be,
and [Output](output.md) describes the formats.
`;

function help(...command) {
  return execFileSync(process.execPath, [path.join(root, 'dist/cli.js'), ...command, '--help'], { encoding: 'utf8' });
}

const block = (text) => `\`\`\`text\n${text}\`\`\`\n`;

export function commandDocs() {
  const overview = help();
  const [, list] = /^Commands:\n(.*?)\n\n/ms.exec(overview);
  const names = [...list.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => name).filter((name) => name !== 'help');
  return [INTRODUCTION, block(overview), ...names.map((name) => `## ${name}\n\n${block(help(name))}`)].join('\n');
}

if (process.argv[1] === import.meta.filename) fs.writeFileSync(COMMAND_DOCS, commandDocs());
