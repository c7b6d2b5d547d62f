import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { resolveAppPaths } from '../../core/config/app-paths';
import { countConsultedDocs } from '../../core/engine/statusline';
import { formatPlural } from '../../core/text/format';
import { formatErrorMessage, UserError } from '../../core/util/errors';
import { asObject, asString, parseJson } from '../../core/util/json';
import { print, printWarning } from '../shared/terminal';

// This module must not import `../command-action`, which would load the whole engine.

const EXAMPLES = `
Examples:
  dogear setup statusline
  echo '{"transcript_path":"/path/to/session.jsonl","cwd":"/path/to/project"}' | dogear statusline`;

export function defineCommand(command: Command): void {
  command
    .addHelpText('after', EXAMPLES)
    .action(() => printStatusLine(command.optsWithGlobals<{ project?: string }>().project));
}

/**
 * Prints the status line. Claude Code displays only stdout, so an error, which goes to stderr, just leaves the line
 * empty.
 */
export async function printStatusLine(project?: string): Promise<void> {
  try {
    const docCount = await countConsultedDocs(resolveAppPaths(process.env), readSessionFromStdin(project));
    if (docCount !== undefined) print(`${formatPlural(docCount, 'doc')} consulted`);
  } catch (error) {
    printWarning(formatErrorMessage(error));
  }
}

function readSessionFromStdin(project: string | undefined) {
  const input = asObject(isatty(0) ? undefined : parseJson(readFileSync(0, 'utf8').trim()));
  const transcriptPath = asString(input.transcript_path);
  if (!transcriptPath)
    throw new UserError('statusline needs JSON with "transcript_path" on stdin, as Claude Code sends it.');
  return {
    transcriptPath,
    id: asString(input.session_id) ?? basename(transcriptPath, '.jsonl'),
    cwd: resolve(project ?? asString(asObject(input.workspace).project_dir) ?? asString(input.cwd) ?? '.'),
  };
}
