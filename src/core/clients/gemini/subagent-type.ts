import { join } from 'node:path';
import { getFileVersion, listDirectory, tryStat } from '../../fs/files';
import { findInMatchingRecords } from '../../log-formats/all-records';
import { asArray, asObject, asString, type JsonObject } from '../../util/json';
import { asShortName, DEFAULT_SUBAGENT_TYPE } from '../shared/message-content';
import { getSubagentType } from './tools';

const SUBAGENT_CALL_PATTERN = /"(agentId|prompt)"/;

let lastListing: { key: string; names: string[] } | undefined;

/** The listing is reused while the directory is unchanged, because each of its subagents needs it. */
function listSessionLogNames(chatsDirectory: string, session: string): string[] {
  const stats = tryStat(chatsDirectory);
  const key = `${chatsDirectory} ${stats && getFileVersion(stats)}`;
  if (lastListing?.key !== key) lastListing = { key, names: listDirectory(chatsDirectory).map(({ name }) => name) };
  const suffix = `-${session.slice(0, 8)}.jsonl`;
  return lastListing.names.filter((name) => name.endsWith(suffix));
}

/**
 * Returns the type of the subagent whose log is `file`, which only its parent's log contains. The call in it has no
 * `agentId` while the subagent runs, so it is also matched by its prompt, which is one of `taskTexts`.
 */
export function findSubagentType(file: string, parentSession: string, taskTexts: string[]): string {
  const chatsDirectory = join(file, '../..');
  const isOwnCall = (toolCall: JsonObject) => {
    const [agentId, prompt] = [asString(toolCall.agentId), asString(asObject(toolCall.args).prompt)];
    return agentId ? file.endsWith(`${agentId}.jsonl`) : prompt && taskTexts.some((text) => text.includes(prompt));
  };
  const selectType = ({ toolCalls }: JsonObject) =>
    asArray(toolCalls)
      .map(asObject)
      .filter(isOwnCall)
      .map(getSubagentType)
      .find((type) => type !== undefined);
  let subagentType: unknown;
  for (const name of listSessionLogNames(chatsDirectory, parentSession)) {
    try {
      subagentType ??= findInMatchingRecords(join(chatsDirectory, name), SUBAGENT_CALL_PATTERN, selectType);
    } catch {
      // An unreadable log is reported when its own records are read.
    }
  }
  return asShortName(subagentType) ?? DEFAULT_SUBAGENT_TYPE;
}
