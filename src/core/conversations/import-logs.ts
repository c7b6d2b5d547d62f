import { setImmediate } from 'node:timers/promises';
import { isExcluded } from '../config/user-settings';
import { getRelativePath, normalizePath } from '../fs/paths';
import { continueReading, type SessionLog } from '../ingestion/session-log';
import type { Message } from '../model/events';
import type { Project } from '../model/project';
import { normalizeText } from '../search/entries/read-source-file';
import { ensureStoredProject, readStoredProject } from '../storage/project-registry';
import { formatCount } from '../text/format';
import { redactSecrets } from '../text/redact';
import { compareText, getOrAdd, memoize } from '../util/collections';
import type { ConsentSnapshot } from './consent';
import { findExclusionCutoff } from './exclusion-scan';
import type { ConversationImporterHost } from './importer';
import type { ConversationManifest } from './manifest';
import type { StoredMessage } from './store';

const MAX_MESSAGE_LENGTH = 100_000;
const TARGET_SEGMENT_CHARACTER_COUNT = 1 << 20;
const YIELD_INTERVAL_MS = 100;
const PROGRESS_TASK_LABEL = 'Keeping conversations';

/** Stores the new messages in `logs`. Stops early if consent is withdrawn. */
export async function importLogs(
  host: ConversationImporterHost,
  logs: SessionLog[],
  manifest: ConversationManifest,
  consent: ConsentSnapshot,
): Promise<void> {
  const { appPaths, settings } = host;
  const projectByLogId = new Map(
    host.listKnownProjects().flatMap(({ project, logs }) => logs.map(({ id }) => [id, project])),
  );
  if (settings.exclude.length > 0) await applyExclusions(host, logs, manifest);
  const isDirectoryExcluded = memoize((directory: string) => isExcluded(settings, directory));
  const pendingBatches = new Map<Project, { messages: StoredMessage[]; characterCount: number }>();
  const flushBatch = (project: Project) => {
    const { messages } = pendingBatches.get(project)!;
    pendingBatches.delete(project);
    if (consent.wasWithdrawn()) return;
    ensureStoredProject(appPaths, project);
    manifest.storeMessages(project.id, messages);
  };

  let nextYieldTime = performance.now() + YIELD_INTERVAL_MS;
  // Oldest first, so that a message is attributed to the original session and not to a fork.
  const sortedLogs = logs.toSorted(
    (a, b) => a.startedAt - b.startedAt || a.createdAt - b.createdAt || compareText(a.id, b.id),
  );
  for (const [logIndex, log] of sortedLogs.entries()) {
    // An erased log has no project. Its message ids are still registered, so that a fork cannot restore the messages.
    const project = projectByLogId.get(log.id);
    const erasureCutoff = project
      ? Math.max(consent.getErasureCutoff(project.id), readAliasErasureCutoff(host, project, log))
      : 0;
    const onMessage = (message: Message) => {
      if (
        !manifest.registerMessageId(message.id) ||
        !project ||
        message.at <= erasureCutoff ||
        isDirectoryExcluded(message.cwd) ||
        message.at >= (manifest.data.exclusionCutoffs.get(message.session) ?? Infinity)
      )
        return;
      const text = sanitizeMessageText(message.text);
      const batch = getOrAdd(pendingBatches, project, () => ({ messages: [], characterCount: 0 }));
      batch.messages.push({ ...message, text, client: log.adapter.id });
      batch.characterCount += text.length;
    };
    const progress = await continueReading(log, manifest.data.logCursors.get(log.id), { onMessage });
    manifest.data.logCursors.set(log.id, project ? progress : { ...progress, skipped: [] });
    if (project && (pendingBatches.get(project)?.characterCount ?? 0) >= TARGET_SEGMENT_CHARACTER_COUNT)
      flushBatch(project);

    if (performance.now() < nextYieldTime) continue;
    host.emit({ kind: 'progress', task: PROGRESS_TASK_LABEL, done: logIndex, total: logs.length });
    await setImmediate();
    if (consent.wasWithdrawn()) break;
    nextYieldTime = performance.now() + YIELD_INTERVAL_MS;
  }
  for (const project of [...pendingBatches.keys()]) flushBatch(project);
  host.emit({ kind: 'progress', task: PROGRESS_TASK_LABEL, done: logs.length, total: logs.length });
}

/**
 * Records the cutoff of each session that accessed an excluded path, and removes its stored messages from that time on.
 * All `logs` are scanned before any is imported, because a subagent's log also affects its parent's.
 */
async function applyExclusions(
  host: ConversationImporterHost,
  logs: SessionLog[],
  manifest: ConversationManifest,
): Promise<void> {
  const { exclusionScans, exclusionCutoffs, sessions } = manifest.data;
  for (const log of logs) {
    const scanState = getOrAdd(exclusionScans, log.id, () => ({ latestPromptAt: -Infinity }));
    const cutoff = await findExclusionCutoff(host, log, scanState);
    if (cutoff < (exclusionCutoffs.get(log.origin.session) ?? Infinity))
      exclusionCutoffs.set(log.origin.session, cutoff);
    await setImmediate();
  }
  for (const storedSession of [...sessions.values()]) {
    const cutoff = exclusionCutoffs.get(storedSession.session) ?? Infinity;
    if (storedSession.lastTimestamp >= cutoff) manifest.removeMessages(storedSession, cutoff);
  }
}

/**
 * Redacts after stripping ANSI codes and before truncating, because either could hide a secret from the redaction
 * patterns.
 */
function sanitizeMessageText(text: string): string {
  const redactedText = redactSecrets(normalizeText(text).replace(/[\u2028\u2029]/g, '\n')).trim();
  const excessLength = redactedText.length - MAX_MESSAGE_LENGTH;
  return excessLength > 0
    ? `${redactedText.slice(0, MAX_MESSAGE_LENGTH)}\n[${formatCount(excessLength)} more characters not kept]`
    : redactedText;
}

/**
 * Returns the erasure cutoff of the alias that contains the log's `cwd`: a project may have been erased at its previous
 * path before that path was linked to it.
 */
function readAliasErasureCutoff(
  { appPaths }: ConversationImporterHost,
  project: Project,
  { origin }: SessionLog,
): number {
  const aliases = readStoredProject(appPaths, project.id)?.aliases ?? [];
  return aliases.find(({ path }) => getRelativePath(normalizePath(path), origin.cwd) !== undefined)?.since ?? -Infinity;
}
