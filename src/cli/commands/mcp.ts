import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { collectFromClients } from '../../core/clients/definitions';
import { createEngineAction, formatExamples } from '../shared/command-action';
import { printWarning } from '../shared/terminal';

export function defineCommand(command: Command): void {
  const manualCommands = collectFromClients(({ registrations }) =>
    registrations?.flatMap((registration) => (registration.kind !== 'json-entry' && registration.manualCommand) || []),
  );
  command
    .option('--all-projects', "answer from every project; what is found there reaches the agent's model")
    .addHelpText('after', formatExamples(...manualCommands))
    .action(
      createEngineAction<{ allProjects?: boolean; project?: string }>(async ({ engine, options }) => {
        const directory = resolve(options.project ?? findClientProjectDirectory() ?? '.');
        // If `directory` does not exist, fail at startup instead of in every tool call.
        engine.openProject(directory);
        const { startMcpServer } = await import('../../mcp/server');
        startMcpServer(engine, directory, options.allProjects ?? false);
        if (process.stdin.isTTY) printWarning('waiting for an MCP client on stdin; Ctrl+D ends it');
        // Only stdin keeps the process alive, so `beforeExit` fires once stdin has closed and every call has completed.
        await once(process, 'beforeExit');
      }),
    );
}

/**
 * A client may start the server outside the project, and pass the project's directory in the environment. A placeholder
 * that it did not expand is ignored.
 */
function findClientProjectDirectory(): string | undefined {
  return collectFromClients(({ projectDirectoryVariable }) => projectDirectoryVariable)
    .map((name) => process.env[name])
    .find((directory) => directory && !directory.startsWith('${'));
}
