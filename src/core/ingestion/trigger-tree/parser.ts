import { hashPrompt } from '../../clients/shared/prompt-hash';
import { isAbsolutePath, normalizePath } from '../../fs/paths';
import type { AgentEvent, Step } from '../../model/events';
import type { ProjectPathResolver } from '../../projects/project-path-resolver';
import type { TimelineNote } from '../../storage/timeline-notes';
import { memoize } from '../../util/collections';
import { asString, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';

export const TRIGGER_TREE_SCHEMA_VERSION = 1;
/** Values of `agent` that do not denote a subagent. */
const MAIN_AGENT_NAMES = new Set(['', 'main', 'runtime', 'external']);

export type TriggerTreeLine = { step: Step } | { note: TimelineNote } | { problem: string };

/**
 * Returns a function that converts an event's path, in any notation, to a project-relative path, or to undefined if it
 * is outside the project.
 */
export function createTriggerTreePathResolver(pathResolver: ProjectPathResolver): (path: string) => string | undefined {
  return memoize((rawPath: string) => {
    const path = normalizePath(rawPath);
    if (isAbsolutePath(path)) return pathResolver.resolvePath(path)?.path;
    return path === '.' ? '' : path === '..' || path.startsWith('../') ? undefined : path;
  });
}

/**
 * Parses one record of `.trigger-tree/history*.jsonl`. `resolveEventPath` comes from `createTriggerTreePathResolver`.
 */
export function parseTriggerTreeLine(
  record: JsonObject,
  resolveEventPath: (path: string) => string | undefined,
): TriggerTreeLine {
  const version = record.schema_version ?? TRIGGER_TREE_SCHEMA_VERSION;
  if (typeof version === 'object' || !(Number(version) <= TRIGGER_TREE_SCHEMA_VERSION)) {
    return { problem: `its schema_version is newer than ${TRIGGER_TREE_SCHEMA_VERSION}` };
  }
  const timestamp = parseTime(record.ts);
  if (timestamp === undefined) return { problem: '"ts" is not an ISO 8601 timestamp' };
  if (record.t === 'note') {
    const text = asString(record.text)?.trim();
    return text ? { note: { text, at: timestamp } } : { problem: 'a note event requires "text"' };
  }

  const events = parseEvents(record, resolveEventPath);
  if (typeof events === 'string') return { problem: events };
  const session = typeof record.session === 'number' ? String(record.session) : asString(record.session) || '?';
  const agent = asString(record.agent) ?? '';
  return {
    step: {
      id: asString(record.tool_use_id) || (asString(record.dogear_id) ?? ''),
      at: timestamp,
      session,
      client: asString(record.client) || 'claude',
      subagent: MAIN_AGENT_NAMES.has(agent) ? undefined : agent,
      events,
    },
  };
}

function parseEvents(
  record: JsonObject,
  resolveEventPath: (path: string) => string | undefined,
): AgentEvent[] | string {
  switch (record.t) {
    case 'read':
    case 'edit':
    case 'scan': {
      if (typeof record.path !== 'string' || record.path === '') return `a ${record.t} event requires "path"`;
      const path = resolveEventPath(record.path);
      if (path === undefined) return '"path" is outside the project';
      return [record.t === 'scan' ? { kind: 'search', path, forDocs: true } : { kind: record.t, path }];
    }
    case 'prompt': {
      const text = asString(record.prompt);
      const hash = text ? hashPrompt(text) : (asString(record.prompt_hash) ?? '');
      return [{ kind: 'prompt', hash: /^[\da-f]{10}$/.test(hash) ? hash : undefined }];
    }
    case 'skill':
      return typeof record.skill === 'string'
        ? [{ kind: 'skill', name: record.skill }]
        : 'a skill event requires "skill"';
    case 'agent':
      return [{ kind: 'subagent', name: asString(record.agent_type) || 'subagent' }];
    case 'test':
      return parseTestResult(record.status) ?? 'a test event requires "status" to be pass or fail';
    case 'commit':
      return [{ kind: 'commit' }];
    case 'outcome':
      return [
        { kind: record.git_commit_landed === true ? 'commit' : 'session' },
        ...(parseTestResult(record.test_status) ?? []),
      ];
    case 'session':
    case 'command':
      return [{ kind: 'session' }];
    default:
      return '"t" is not a known event type';
  }
}

function parseTestResult(status: unknown): AgentEvent[] | undefined {
  return status === 'pass' || status === 'fail' ? [{ kind: 'test', passed: status === 'pass' }] : undefined;
}
