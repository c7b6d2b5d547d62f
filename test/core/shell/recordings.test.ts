import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readExpectedResults, readRecordingFile, RECORDINGS_DIRECTORY } from '../../support/recordings';
import { extractEvents, type ShellTestOptions } from './support';

const expected = readExpectedResults('shell');
const root = expected.projectRoot;
const files = JSON.parse(readRecordingFile('shell/project.json'));

/** Returns the output and exit code of each call, keyed by call id. */
function readCallResults(client: string): Map<string, ShellTestOptions> {
  const logs = readdirSync(join(RECORDINGS_DIRECTORY, 'shell', client), { recursive: true, encoding: 'utf8' });
  const records = logs
    .filter((log) => log.endsWith('.jsonl'))
    .flatMap((log) =>
      readRecordingFile(join('shell', client, log))
        .trim()
        .split('\n'),
    )
    .map((line) => JSON.parse(line));
  const results = new Map<string, ShellTestOptions>();
  for (const { type, message, payload } of records) {
    const block = type === 'user' ? message.content[0] : undefined;
    if (block?.tool_use_id) {
      const output = block.content.replace(/^Exit code \d+\n|^\(Bash completed with no output\)$/, '');
      results.set(block.tool_use_id, { output, exitCode: block.is_error ? 1 : 0 });
    }
    const item = payload?.item;
    if (item?.command)
      results.set(item.id, { command: item.command, output: item.aggregated_output, exitCode: item.exit_code });
  }
  return results;
}

describe.each(Object.keys(expected.clients))('%s', (client) => {
  const results = readCallResults(client);
  const calls = expected.clients[client].sessions.flatMap((session: any) =>
    session.prompts.flatMap((prompt: any) => prompt.calls),
  );

  test.each([
    ['unchanged', []],
    ['freshly cloned', Object.keys(files)],
  ])('every recorded call produces the expected reads and ranges, with the project %s', (_, newerPaths) => {
    expect(calls).toHaveLength(44);
    for (const { command, cwd, toolUseId, reads } of calls) {
      const events = extractEvents(command, { files, root, newerPaths, cwd, ...results.get(toolUseId)! });
      const actualReads = events.flatMap((event) =>
        event.kind === 'read' ? { doc: event.path.slice(root.length + 1), lines: event.lines } : [],
      );
      expect.soft(actualReads, command).toEqual(reads.map(({ doc, lines }: any) => ({ doc, lines })));
    }
  });
});
