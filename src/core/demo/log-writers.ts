import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toProjectSlug } from '../clients/claude/project-slug';
import { formatIsoDate, formatIsoTime } from '../util/time';
import { BOOKING_PROJECT_FILES } from './project-files';
import type { DemoAction } from './tasks';

/** The paths of a synthetic session. `now` and `generateId` supply each record's timestamp and ids. */
export interface DemoSessionContext {
  home: string;
  root: string;
  now: () => number;
  generateId: () => string;
}

/** Appends one action to a session's log, in the client's format. */
export type SessionLogWriter = (action: DemoAction) => void;

export const getClaudeProjectDirectory = (home: string, root: string): string =>
  join(home, '.claude', 'projects', toProjectSlug(root));

export function createClaudeLogWriter({ home, root, now, generateId }: DemoSessionContext): SessionLogWriter {
  const sessionId = generateId();
  const sessionBasePath = join(getClaudeProjectDirectory(home, root), sessionId);

  const createRecordWriter = (file: string, identityFields: object) => {
    const writeRecord = (fields: object) => {
      const commonFields = {
        uuid: generateId(),
        timestamp: formatIsoTime(now()),
        cwd: root,
        sessionId,
        version: '2.1.358',
      };
      appendJsonLine(file, { ...identityFields, ...commonFields, gitBranch: 'main', ...fields });
    };
    const writeMessage = (role: string, content: unknown, extraFields = {}) =>
      writeRecord({ type: role, message: { role, content }, ...extraFields });
    const writeToolCall = (
      name: string,
      input: object,
      result: { content: string; is_error?: boolean },
      toolUseResult?: object,
      onBeforeResult?: (id: string) => void,
    ) => {
      const id = `toolu_${generateId()}`;
      writeMessage('assistant', [{ type: 'tool_use', id, name, input }]);
      onBeforeResult?.(id);
      writeMessage('user', [{ type: 'tool_result', tool_use_id: id, ...result }], { toolUseResult });
    };
    const writeRead = (path: string, limit?: number) => {
      const { lines, totalLines } = getVisibleLines(path, limit);
      const file = {
        filePath: join(root, path),
        content: lines.join('\n'),
        startLine: 1,
        numLines: lines.length,
        totalLines,
      };
      const numberedContent = lines.map((line, index) => `${index + 1}\t${line}`).join('\n');
      writeToolCall('Read', { file_path: file.filePath, limit }, { content: numberedContent }, { type: 'text', file });
    };
    return { writeRecord, writeMessage, writeToolCall, writeRead };
  };

  const mainWriter = createRecordWriter(`${sessionBasePath}.jsonl`, { isSidechain: false });
  const writeExploreSubagent = (paths: string[]) => {
    const agentId = generateId().replaceAll('-', '').slice(0, 17);
    const file = join(sessionBasePath, 'subagents', `agent-${agentId}`);
    const input = { subagent_type: 'Explore', description: 'Look at the docs', prompt: 'Find the rules that apply.' };
    mainWriter.writeToolCall('Agent', input, { content: 'Found them.' }, { agentId }, (toolUseId) => {
      appendJsonLine(`${file}.meta.json`, { agentType: 'Explore', toolUseId });
      const subagentWriter = createRecordWriter(`${file}.jsonl`, {
        isSidechain: true,
        agentId,
        attributionAgent: 'Explore',
      });
      subagentWriter.writeMessage('user', input.prompt);
      for (const path of paths) subagentWriter.writeRead(path);
    });
  };

  return (action) => {
    switch (action.kind) {
      case 'prompt':
        return mainWriter.writeMessage('user', action.text, { promptId: generateId() });
      case 'say':
        return mainWriter.writeMessage('assistant', [{ type: 'text', text: action.text }]);
      case 'read':
        return mainWriter.writeRead(action.path, action.maxLineCount);
      case 'search':
        return mainWriter.writeToolCall('Bash', { command: formatSearchCommand(action.path) }, { content: '' });
      case 'run': {
        const content = action.failed ? `Exit code 1\n${action.output}` : action.output;
        return mainWriter.writeToolCall('Bash', { command: action.command }, { content, is_error: action.failed });
      }
      case 'edit':
        return mainWriter.writeToolCall(
          'Edit',
          { file_path: join(root, action.path), old_string: '{}', new_string: '{ }' },
          { content: 'Updated.' },
        );
      case 'mention':
        return mainWriter.writeRecord({
          type: 'attachment',
          attachment: { type: 'file', filename: join(root, action.path) },
        });
      case 'skill':
        return mainWriter.writeToolCall(
          'Skill',
          { skill: action.name },
          { content: `Launching skill: ${action.name}` },
        );
      case 'explore':
        return writeExploreSubagent(action.paths);
    }
  };
}

export function createCodexLogWriter({ home, root, now, generateId }: DemoSessionContext): SessionLogWriter {
  const threadId = generateId();
  const startTimestamp = now();
  const name = `rollout-${formatIsoTime(startTimestamp).slice(0, 19).replaceAll(':', '-')}-${threadId}.jsonl`;
  const file = join(home, '.codex', 'sessions', ...formatIsoDate(startTimestamp).split('-'), name);
  let ordinal = 0;
  const writeRecord = (type: string, payload: object) =>
    appendJsonLine(file, { timestamp: formatIsoTime(now()), ordinal: ordinal++, type, payload });
  const writeItem = (type: string, fields: object) =>
    writeRecord('event_msg', {
      type: 'item_completed',
      thread_id: threadId,
      item: { type, id: generateId(), ...fields },
    });
  const writeCommandExecution = (command: string, output: string, failed = false) => {
    const result = { status: failed ? 'failed' : 'completed', exit_code: Number(failed), aggregated_output: output };
    writeItem('CommandExecution', { command: ['/bin/bash', '-lc', command], cwd: pathToFileURL(root).href, ...result });
  };
  const writeRead = (path: string, limit = 200) =>
    writeCommandExecution(
      `sed -n '1,${limit}p' ${path}`,
      getVisibleLines(path, limit)
        .lines.map((line) => `${line}\n`)
        .join(''),
    );

  const sessionMetadata = { id: threadId, session_id: threadId, timestamp: formatIsoTime(startTimestamp), cwd: root };
  writeRecord('session_meta', { ...sessionMetadata, cli_version: '0.177.4', source: 'cli', git: { branch: 'main' } });
  return (action) => {
    switch (action.kind) {
      case 'prompt':
        return writeItem('UserMessage', { content: [{ type: 'text', text: action.text }] });
      case 'say':
        return writeItem('AgentMessage', { content: [{ type: 'Text', text: action.text }] });
      case 'read':
        return writeRead(action.path, action.maxLineCount);
      case 'search':
        return writeCommandExecution(formatSearchCommand(action.path), '');
      case 'run':
        return writeCommandExecution(action.command, action.output, action.failed);
      case 'edit':
        return writeItem('FileChange', {
          status: 'completed',
          changes: { [join(root, action.path)]: { type: 'update' } },
        });
      case 'explore':
        return action.paths.forEach((path) => writeRead(path));
    }
  };
}

const formatSearchCommand = (directory: string) => `rg -il 'how to' ${directory}`;

function getVisibleLines(path: string, limit: number | undefined) {
  const lines = (BOOKING_PROJECT_FILES[path] ?? '').trimEnd().split('\n');
  return { lines: lines.slice(0, limit), totalLines: lines.length };
}

function appendJsonLine(file: string, record: object): void {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${JSON.stringify(record)}\n`);
}
