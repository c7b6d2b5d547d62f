import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tryStat } from '../../fs/files';
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../util/json';
import { parseTime } from '../../util/time';
import { asShortName, DEFAULT_SUBAGENT_TYPE, getContentText } from '../shared/message-content';
import { hashPrompt } from '../shared/prompt-hash';

/**
 * The state of a running subagent, whose records Claude Code marks with `isSidechain`. Claude Code 1.x writes several
 * subagents into the parent's log; later versions write one log per subagent.
 */
export interface Sidechain {
  /** The subagent's id, or in 1.x the id of its latest record. */
  key: string | undefined;
  /** The subagent type. Resolved lazily, because that can require reading another file. */
  name?: string;
  spawnedAt: number | undefined;
  /** Whether the client started the subagent only to warm up a cache. */
  isWarmUp: boolean;
}

/** A tool call by which the main agent started a subagent. */
export interface SubagentRequest {
  name: string;
  hash: string;
}

const MAX_SIDECHAIN_COUNT = 32;
const MAX_PARENT_LOG_BYTES = 32 << 20;

export const isSubagentTool = (name: unknown): boolean => name === 'Task' || name === 'Agent';

export function parseSubagentRequest(input: JsonObject): SubagentRequest {
  return {
    name: asShortName(input.subagent_type) ?? 'general-purpose',
    hash: hashPrompt(asString(input.prompt) ?? ''),
  };
}

/** Returns the sidechains updated with `record`. The sidechain of `record` comes first. */
export function updateSidechains(
  sidechains: Sidechain[],
  requests: SubagentRequest[],
  record: JsonObject,
): Sidechain[] {
  const agentId = asString(record.agentId);
  if (agentId && sidechains[0]?.key === agentId) return sidechains;
  const parentKey = agentId ?? asString(record.parentUuid);
  const existingSidechain = parentKey
    ? (sidechains.find(({ key }) => key === parentKey) ?? (agentId ? undefined : sidechains[0]))
    : undefined;
  const currentSidechain = {
    ...(existingSidechain ?? createSidechain(requests, record)),
    key: agentId ?? asString(record.uuid),
  };
  return [currentSidechain, ...sidechains.filter((sidechain) => sidechain !== existingSidechain)].slice(
    0,
    MAX_SIDECHAIN_COUNT,
  );
}

function createSidechain(requests: SubagentRequest[], record: JsonObject): Omit<Sidechain, 'key'> {
  const instructions = getContentText(asObject(record.message).content);
  const hash = hashPrompt(instructions);
  const request = requests.findLast((candidate) => candidate.hash === hash) ?? requests.at(-1);
  return { name: request?.name, spawnedAt: parseTime(record.timestamp), isWarmUp: instructions === 'Warmup' };
}

/** Returns the type of the subagent whose separate log is `file`. */
export function resolveSubagentType(file: string, session: string, sidechain: Sidechain): string {
  const type = asShortName(readMetadata(file).agentType);
  if (type) return type;
  const parentLog = /^[\w-]+$/.test(session) && readParentLog(file, session);
  return (parentLog && findTypeInParentLog(parentLog, sidechain)) || DEFAULT_SUBAGENT_TYPE;
}

/** Whether a workflow started the subagent whose log is `file`, in which case no tool call did. */
export function isWorkflowSubagent(file: string): boolean {
  return /[\\/]subagents[\\/]workflows[\\/]/.test(file) && !readMetadata(file).toolUseId;
}

function readMetadata(file: string): JsonObject {
  return asObject(parseJson(tryReadFile(file.replace(/\.jsonl$/, '.meta.json'))?.toString() ?? ''));
}

function readParentLog(file: string, session: string): Buffer | undefined {
  const directories = [dirname(file), join(dirname(file), '../..')];
  const parentLogPath = directories
    .map((directory) => join(directory, `${session}.jsonl`))
    .find((path) => path !== file && tryStat(path));
  return parentLogPath === undefined ? undefined : tryReadFile(parentLogPath);
}

/**
 * Returns the `subagent_type` of the call that the parent log links to this subagent or, while the subagent is running,
 * of the latest call before `spawnedAt`.
 */
function findTypeInParentLog(parentLog: Buffer, { key, spawnedAt = Infinity }: Sidechain): string | undefined {
  const callIds = findRecordsContaining(parentLog, `"agentId":"${key}"`).flatMap((record) =>
    getContentBlocks(record).map((block) => block.tool_use_id),
  );
  const calls = findRecordsContaining(parentLog, '"subagent_type"')
    .filter((record) => (parseTime(record.timestamp) ?? 0) <= spawnedAt)
    .flatMap(getContentBlocks)
    .filter((block) => isSubagentTool(block.name));
  const call = calls.find((block) => callIds.includes(block.id)) ?? calls.at(-1);
  return asShortName(asObject(call?.input).subagent_type);
}

function findRecordsContaining(log: Buffer, substring: string): JsonObject[] {
  const records = [];
  for (let matchOffset = log.indexOf(substring), end; matchOffset >= 0; matchOffset = log.indexOf(substring, end)) {
    end = log.indexOf('\n', matchOffset) + 1 || log.length;
    records.push(asObject(parseJson(log.toString('utf8', log.lastIndexOf('\n', matchOffset) + 1, end))));
  }
  return records;
}

const getContentBlocks = (record: JsonObject) => asArray(asObject(record.message).content).map(asObject);

/**
 * Returns undefined if `file` is missing, unreadable or larger than `MAX_PARENT_LOG_BYTES`: an unknown subagent type is
 * not an error.
 */
function tryReadFile(file: string): Buffer | undefined {
  try {
    const stats = tryStat(file);
    return stats?.isFile() && stats.size <= MAX_PARENT_LOG_BYTES ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}
