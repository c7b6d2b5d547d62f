import { basename, dirname } from 'node:path';
import { getParentDirectory } from '../../fs/paths';
import { readSnapshotText, searchFile } from '../../log-formats/json-snapshot';
import { parseJson } from '../../util/json';
import { findCommonDirectory, parseUriPath, readWorkspaceDirectory } from '../shared/editor-workspaces';
import type { LogOrigin } from '../shared/session-storage';
import { createSnapshotStorage } from '../shared/snapshot-storage';

// The sessions that VS Code stores for Copilot Chat: one JSON file, or a patch log since VS Code 1.109.

/** A serialised URI that is a tool's file argument or a terminal's working directory. */
const TOOL_URI_PATTERN = /"(file:\/\/[^"]*|cwd)":\s*(\{\s*"[^{}]*\})/g;

/** Distinguishes the id of a chat from that of a session that `copilot --resume` can open. */
export const CHAT_SESSION_SUFFIX = '-chat';

export const isChatFile = (path: string): boolean =>
  /[/\\](?:chatSessions|emptyWindowChatSessions)[/\\][^/\\]+\.jsonl?$/.test(path);

/** The editor also stores every chat that was only opened. */
const hasRequest = (file: string) => searchFile(file, /"requestId"\s*:/) !== undefined;

export function readChatOrigin(file: string): LogOrigin | undefined {
  if (!hasRequest(file)) return undefined;
  const cwd = readWorkspaceDirectory(dirname(dirname(file))) ?? inferDirectory(file);
  return cwd ? { cwd, session: basename(file).replace(/\.jsonl?$/, CHAT_SESSION_SUFFIX) } : undefined;
}

/** For a chat without a known workspace: the common ancestor of the paths that its tools accessed. */
function inferDirectory(file: string): string | undefined {
  const directories = new Set<string>();
  for (const [, key, json] of readSnapshotText(file).matchAll(TOOL_URI_PATTERN)) {
    const path = parseUriPath(parseJson(json!));
    if (path) directories.add(key === 'cwd' ? path : getParentDirectory(path) || '/');
  }
  return findCommonDirectory([...directories]);
}

export const chatStorage = createSnapshotStorage({
  readOrigin: readChatOrigin,
  hasActivity: (file) => searchFile(file, /"toolInvocationSerialized"/) !== undefined,
  loadParser: () => import('./parser'),
});
