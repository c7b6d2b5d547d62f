import { join } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { isExcluded, type UserSettings } from '../config/user-settings';
import { createCacheFile } from '../fs/cache-file';
import type { KnownProject } from '../ingestion/known-projects';
import { PARSER_VERSIONS } from '../ingestion/log-catalog';
import { hasUnreadData, type SessionLog } from '../ingestion/session-log';
import { getConversationsCacheDirectory } from '../storage/erasure';
import { listStoredProjects, type StoredProject } from '../storage/project-registry';
import type { SkippedInput } from '../util/errors';
import type { ConsentSnapshot } from './consent';
import { ConversationManifest, type ConversationManifestData, type StoredSession } from './manifest';

/** The part of the engine that the importer depends on. */
export interface ConversationImporterHost {
  appPaths: AppPaths;
  settings: UserSettings;
  listKnownProjects(): KnownProject[];
  emit(event: { kind: 'progress'; task: string; done: number; total: number }): void;
}

export interface StoredConversations {
  manifest: ConversationManifest;
  /** Omits the sessions of excluded projects. */
  sessions: { storedSession: StoredSession; project: StoredProject }[];
  skipped: SkippedInput[];
}

/** Copies the prompts and agent replies in all logs to their projects' storage directories, each message once. */
export class ConversationImporter {
  private previousSync: { key: string; manifest: ConversationManifest } | undefined;

  constructor(private readonly host: ConversationImporterHost) {}

  /** If consent is withdrawn during the call, the caller must discard both the result and this importer. */
  async sync(logs: SessionLog[], consent: ConsentSnapshot): Promise<StoredConversations> {
    const { appPaths, settings } = this.host;
    const key = `${PARSER_VERSIONS} ${settings.exclude.join('\n')}`;
    const cache = createCacheFile<ConversationManifestData>(
      join(getConversationsCacheDirectory(appPaths), 'inventory'),
      key,
    );
    const projects = new Map(listStoredProjects(appPaths).map((project) => [project.id, project]));
    for (const id of projects.keys()) consent.getErasureCutoff(id);

    let manifest = this.previousSync?.key === key ? this.previousSync.manifest : undefined;
    if (!manifest?.isValid()) manifest = new ConversationManifest(appPaths, cache.load());
    if (!manifest.isValid()) manifest = new ConversationManifest(appPaths);
    // If anything below throws, the manifest may list ids of messages that were not stored, so it must not be reused.
    this.previousSync = undefined;
    for (const id of projects.keys()) manifest.readNewSegments(id);

    const { data } = manifest;
    const changedLogs = logs.filter((log) => hasUnreadData(log, data.logCursors.get(log.id)));
    if (changedLogs.length > 0) {
      const { importLogs } = await import('./import-logs');
      await importLogs(this.host, changedLogs, manifest, consent);
      for (const project of listStoredProjects(appPaths)) projects.set(project.id, project);
      data.logCursors = new Map(
        logs.flatMap(({ id }) => (data.logCursors.has(id) ? [[id, data.logCursors.get(id)!]] : [])),
      );
    }
    if ((changedLogs.length > 0 || manifest.isDirty) && !consent.wasWithdrawn()) cache.save(data);
    manifest.isDirty = false;
    this.previousSync = { key, manifest };

    const sessions = [...data.sessions.values()].flatMap((storedSession) => {
      const project = projects.get(storedSession.projectId);
      return project && !isExcluded(settings, project.mainRoot) ? { storedSession, project } : [];
    });
    const skippedLogLines = logs.flatMap(({ id }) => data.logCursors.get(id)?.skipped ?? []);
    const skippedSegmentLines = [...data.segments.values()].flatMap((knownSegments) =>
      [...knownSegments.values()].flat(),
    );
    return { manifest, sessions, skipped: [...skippedLogLines, ...skippedSegmentLines] };
  }
}
