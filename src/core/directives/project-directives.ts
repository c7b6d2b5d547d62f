import { getProjectCacheDirectory, type AppPaths } from '../config/app-paths';
import { TEAM_CONFIG_PATH, type TeamConfig } from '../config/team-config';
import type { DocSet } from '../docs/doc-set';
import type { LogObserver } from '../ingestion/log-importer';
import type { SyncResult } from '../ingestion/project-history';
import type { DirectiveSource } from '../model/directive';
import type { Project } from '../model/project';
import { RecordStore } from '../storage/record-store';
import { estimateTokens } from '../text/tokens';
import { memoize, memoizeWeak } from '../util/collections';
import { createSerialQueue } from '../util/serial-queue';
import { findLineDates, type LineDateRecord } from './line-dates';
import { summarizeDirective, type DirectiveFacts, type DirectiveReport } from './report';
import type { DirectiveResults, ResultTracker } from './result-tracker';
import { readDirectiveSet, type DirectiveSet } from './sources/directive-set';
import { readProjectFile } from './sources/project-file';

const NO_RESULTS: DirectiveResults = { sessions: [], timedOutPatterns: new Set(), skipped: [] };

/** The directives of one version of a project's files. `tracker` is undefined if there are none. */
export interface LoadedDirectives {
  docSet: DocSet;
  directiveSet: DirectiveSet;
  tracker: ResultTracker | undefined;
}

/** Computes the report, for all sessions or only for those that match `session` and `client`. */
export type DirectiveReporter = (session?: string, client?: string) => DirectiveReport;

/** The directives of one project and their verdicts. Without directives it observes, reads and stores nothing. */
export class ProjectDirectives implements LogObserver {
  private current: { key: string; tracker: ResultTracker } | undefined;
  private lastUpdate: { loaded: LoadedDirectives; sync: SyncResult; results: Promise<DirectiveResults> } | undefined;
  private readonly enqueue = createSerialQueue();
  private readonly cacheDirectory: string;

  constructor(
    private readonly appPaths: AppPaths,
    private readonly project: Project,
  ) {
    this.cacheDirectory = getProjectCacheDirectory(appPaths, project.id);
  }

  observeLog: LogObserver['observeLog'] = (...parameters) => this.current?.tracker.observeLog(...parameters);

  /** Call it before a sync, so that the sync's reading of the logs also serves the directives. */
  async loadDirectives(docSet: DocSet, teamConfig: TeamConfig): Promise<LoadedDirectives> {
    const directiveSet = await readDirectiveSet(this.project.root, docSet, teamConfig, this.cacheDirectory);
    const key = directiveSet.keys.join();
    if (key === '') this.current = undefined;
    else if (this.current?.key !== key) {
      const { ResultTracker } = await import('./result-tracker');
      this.current = { key, tracker: new ResultTracker(this.appPaths, this.project, directiveSet) };
    }
    return { docSet, directiveSet, tracker: this.current?.tracker };
  }

  /** Stores the verdicts of the sessions in `sync`. */
  async evaluateSessions(loaded: LoadedDirectives, sync: SyncResult, now: number): Promise<DirectiveReporter> {
    const { docSet, directiveSet, tracker } = loaded;
    if (this.lastUpdate?.loaded !== loaded || this.lastUpdate.sync !== sync) {
      const results = this.enqueue(
        async () => (await tracker?.updateResults(directiveSet, docSet, sync, now)) ?? NO_RESULTS,
      );
      this.lastUpdate = { loaded, sync, results };
    }
    const results = await this.lastUpdate.results;
    const getReport = memoize((session: string | undefined) => this.createReport(loaded, results, session, now));
    return (session, client) => {
      if (client === undefined) return getReport(session);
      const sessions = results.sessions.filter((result) => result.client === client);
      return this.createReport(loaded, { ...results, sessions }, session, now);
    };
  }

  private createReport(loaded: LoadedDirectives, results: DirectiveResults, session: string | undefined, now: number) {
    const { directives, uncheckedLines, skipped } = loaded.directiveSet;
    const sessions = results.sessions.filter(({ id }) => session === undefined || id === session);
    const facts = directives.length > 0 ? this.getFacts(loaded) : [];
    const timeouts = directives
      .filter((directive) => 'pattern' in directive && results.timedOutPatterns.has(directive.pattern ?? ''))
      .map(({ id, source }) => ({
        file: source?.file ?? TEAM_CONFIG_PATH,
        line: source?.line ?? null,
        reason: `directive "${id}": "pattern" exceeded its time limit, so its verdicts are unknown`,
      }));
    return {
      directives: directives.map((directive, index) => summarizeDirective(directive, facts[index]!, sessions, now)),
      uncheckedLines,
      sessionIds: sessions.map(({ id }) => id),
      skipped: [...skipped, ...timeouts, ...results.skipped],
    };
  }

  private readonly getFacts = memoizeWeak(({ docSet, directiveSet }: LoadedDirectives): DirectiveFacts[] => {
    const { project } = this;
    const sources = directiveSet.directives.flatMap(({ source }) => source ?? []);
    const store = new RecordStore<LineDateRecord>(this.appPaths, project, 'directive-dates');
    const dates = findLineDates(project, sources, store, this.cacheDirectory);
    const readLines = memoize((file: string) => readProjectFile(project.root, file)?.split('\n') ?? []);
    const measureSource = ({ file, line, endLine = line }: DirectiveSource) =>
      Buffer.byteLength(
        readLines(file)
          .slice(line - 1, endLine)
          .join('\n'),
      );
    return directiveSet.directives.map(({ source }, index) => ({
      key: directiveSet.keys[index]!,
      writtenAt: source && dates.get(source),
      tokenCount: source ? estimateTokens(measureSource(source)) : 0,
      isLoadedAtLaunch: source !== undefined && docSet.pages.get(source.file)?.loading === 'launch',
    }));
  });
}
