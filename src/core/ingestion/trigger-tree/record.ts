import { randomBytes } from 'node:crypto';
import type { ProjectSettings } from '../../config/project-settings';
import { resolvePath } from '../../fs/paths';
import type { Project } from '../../model/project';
import { ProjectPathResolver } from '../../projects/project-path-resolver';
import { UserError } from '../../util/errors';
import { asString, isObject, type JsonObject } from '../../util/json';
import { formatIsoTime } from '../../util/time';
import { MAX_NOTE_LENGTH } from './note-text';
import {
  createTriggerTreePathResolver,
  parseTriggerTreeLine,
  TRIGGER_TREE_SCHEMA_VERSION,
  type TriggerTreeLine,
} from './parser';

const MAX_PROMPT_LENGTH = 200;
/** All other fields are dropped, because they could contain a command line or its output. */
const ALLOWED_FIELDS = [
  't',
  'tool',
  'tool_use_id',
  'agent_id',
  'agent_type',
  'skill',
  'source',
  'status',
  'git_head',
  'git_commit_landed',
  'test_status',
];

const truncateToCodePoints = (text: string, count: number) => [...text].slice(0, count).join('');

/**
 * Converts another tool's `event` to the record to store, and also returns its parsed form. Throws if
 * `parseTriggerTreeLine` rejects the event or the record.
 */
export function createTriggerTreeRecord(
  event: unknown,
  project: Project,
  { prompts, excludedDirectories }: ProjectSettings,
  now: number,
) {
  if (!isObject(event)) throw new UserError('The event is not a JSON object.');
  const eventWithDefaults = {
    ...event,
    ts: event.ts ?? formatIsoTime(now),
    session: event.session ?? 'external',
    client: event.client ?? 'external',
  };
  const pathResolver = new ProjectPathResolver(project, [], excludedDirectories);
  const resolveEventPath = createTriggerTreePathResolver(pathResolver);
  const parseOrThrow = (record: JsonObject): Exclude<TriggerTreeLine, { problem: string }> => {
    const line = parseTriggerTreeLine(record, resolveEventPath);
    if ('problem' in line) throw new UserError(`The event was not recorded: ${line.problem}.`);
    return line;
  };

  const line = parseOrThrow(eventWithDefaults);
  const record: JsonObject = {
    ...Object.fromEntries(
      ALLOWED_FIELDS.filter((field) => typeof event[field] !== 'object').map((field) => [field, event[field]]),
    ),
    ts: `${formatIsoTime('note' in line ? line.note.at : line.step.at).slice(0, 19)}Z`,
    session: 'step' in line ? line.step.session : (asString(eventWithDefaults.session) ?? 'external'),
    agent: asString(event.agent) ?? 'external',
    client: asString(eventWithDefaults.client) ?? 'external',
    schema_version: TRIGGER_TREE_SCHEMA_VERSION,
    dogear_id: randomBytes(8).toString('hex'),
  };
  const firstEvent = 'step' in line ? line.step.events[0] : undefined;
  if ('note' in line) record.text = truncateToCodePoints(line.note.text, MAX_NOTE_LENGTH);
  if (firstEvent && 'path' in firstEvent) {
    if (!pathResolver.resolvePath(resolvePath(project.root, firstEvent.path))) {
      throw new UserError('The event was not recorded: its path is excluded, or in another repository.');
    }
    record.path = firstEvent.path || '.';
  }
  if (firstEvent?.kind === 'prompt' && prompts.mode !== 'off') {
    const text = asString(event.prompt);
    if (text && prompts.mode === 'truncate')
      record.prompt = truncateToCodePoints(text.replaceAll('\n', ' '), MAX_PROMPT_LENGTH);
    else record.prompt_hash = firstEvent.hash;
  }
  return { record, line: parseOrThrow(record) };
}
