import { findIgnoredPaths } from '../../git/git';
import type { DocSet } from '../../docs/doc-set';
import type { Directive, ViolationCause } from '../../model/directive';
import type { Project } from '../../model/project';
import { memoize } from '../../util/collections';
import { computeCheckKey, type DirectiveSet } from '../sources/directive-set';
import { hasClientHook, readProjectHooks, type ProjectHooks } from './project-hooks';
import type { TraceEntry } from './trace';
import { DirectiveJudge, type SessionFacts, type UnknownReason } from './verdicts';
import { findViolationCause, listLinkedPaths, type SessionOrigin } from './violation-cause';

/** The stored verdict on one directive. 0 if the directive does not apply to the session. */
export type StoredVerdict =
  0 | 'followed' | UnknownReason | { step: string; at: number; cause: ViolationCause; awaitsEnd?: boolean };

/** The verdicts of one session, as stored in `projects/<id>/directives`. `at` is the time of the evaluation. */
export interface SessionResult {
  id: string;
  at: number;
  client: string;
  startedAt: number;
  lastStepAt: number;
  /** A hash of the change tokens of the session's logs, and their number. */
  logVersion: string;
  logCount: number;
  /** By the directive's key in `DirectiveSet.keys`. */
  verdicts: Record<string, StoredVerdict>;
}

/** Evaluates the sessions of one project against one set of directives. */
export class SessionEvaluator {
  private readonly judges: DirectiveJudge[];
  private readonly hooks: ProjectHooks;
  private readonly checkedPaths: Set<string>;
  private readonly ignoredPaths = new Set<string>();

  constructor(
    private readonly project: Project,
    readonly docSet: DocSet,
    readonly directiveSet: DirectiveSet,
  ) {
    this.judges = directiveSet.directives.map((directive, index) => new DirectiveJudge(directive, index));
    this.hooks = readProjectHooks(project);
    this.checkedPaths = new Set(docSet.files);
  }

  /** Asks git, in one call, which of the edited `paths` it ignores. It must precede `evaluateSession`. */
  checkIgnoredPaths(paths: Set<string>): void {
    const newPaths = [...paths.difference(this.checkedPaths)].filter(Boolean);
    if (newPaths.length === 0 || !this.project.gitDirectory) return;
    for (const path of findIgnoredPaths(this.project.root, newPaths) ?? []) this.ignoredPaths.add(path);
    for (const path of newPaths) this.checkedPaths.add(path);
  }

  evaluateSession(origin: SessionOrigin, entries: TraceEntry[]): SessionResult['verdicts'] {
    const { docSet, directiveSet, hooks } = this;
    const listPositions = (kind: TraceEntry['kind']) =>
      [...entries.keys()].filter((position) => entries[position]!.kind === kind && !entries[position]!.isInherited);
    const session: SessionFacts = {
      entries,
      editPositions: listPositions('edit'),
      publishPositions: listPositions('publish'),
      isVersioned: (path) => !this.ignoredPaths.has(path),
      hasGitHook: (event) => hooks.gitHookEvents.has(event),
      hasClientHook: (commands) => hasClientHook(hooks, commands),
      listDocPaths: this.listDocPaths,
      isLoadedAtLaunch: (doc) =>
        docSet.clients.get(origin.client)?.loads.some(({ path, atLaunch }) => atLaunch && path === doc) ?? false,
    };
    const computeVerdict = (judge: DirectiveJudge, index: number): StoredVerdict => {
      const judgement = judge.judgeSession(session);
      if (!judgement) return 0;
      if (judgement.verdict !== 'violated') return judgement.verdict === 'unknown' ? judgement.reason : 'followed';
      const { position, awaitsEnd } = judgement;
      const { id, at } = entries[position]!.step;
      const causes = this.listDuplicates(directiveSet.directives[index]!).map(({ source }) =>
        findViolationCause(docSet, origin, entries, position, source),
      );
      const cause = causes.find((candidate) => candidate !== 'not-loaded') ?? 'not-loaded';
      return { step: id, at, cause, ...(awaitsEnd && { awaitsEnd }) };
    };
    return Object.fromEntries(
      this.judges.map((judge, index) => [directiveSet.keys[index]!, computeVerdict(judge, index)]),
    );
  }

  /** Returns `directive`, followed by the other lines that state the same check. The client may have loaded any of them. */
  private readonly listDuplicates = memoize((directive: Directive): Directive[] => {
    const checkKey = computeCheckKey(directive);
    const isDuplicate = (other: Directive) =>
      other !== directive && other.source && computeCheckKey(other) === checkKey;
    return [directive, ...this.directiveSet.directives.filter(isDuplicate)];
  });

  private readonly listDocPaths = memoize((doc: string): string[] => {
    const { pages, files } = this.docSet;
    if (pages.has(doc)) return listLinkedPaths(this.docSet, doc);
    const directoryPrefix = doc.replace(/\/?$/, '/');
    return files.some((file) => file === doc || file.startsWith(directoryPrefix)) ? [doc] : [];
  });
}
