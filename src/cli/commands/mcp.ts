import type { Command } from 'commander';
import { MCP_OPTIONS, type McpOptions } from '../../mcp/options.ts';
import { withFlags } from '../flag-names.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { printMessage, warn } from '../report.ts';

export function define(command: Command): void {
  command
    .summary('serve an AI agent over the Model Context Protocol')
    .description(
      'Serve the tools read, query, extract, learn and crawl on stdin and stdout, until stdin ends. The agent gets no private address, local file or credential unless these options allow it.',
    )
    .addHelpText('after', examples('mcp', 'mcp --allow-private --allow-files saved-pages/'))
    .action(serve);
  addFlags(command, MCP_OPTIONS);
}

async function serve(flags: McpOptions): Promise<void> {
  // Not at the top, as the list of all commands loads this file.
  const { serveMcp } = await import('../../mcp/server.ts');
  serveMcp({ ...flags, onWarning: warn, reword: withFlags });
  if (process.stdin.isTTY) printMessage('This server is for an MCP client to start. Ctrl+C ends it.');
}
