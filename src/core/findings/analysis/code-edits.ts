import type { Doc } from '../../docs/doc-set';
import type { UsageSummary } from '../../usage/usage-summary';
import { memoizeWeak } from '../../util/collections';
import { createScopeFileFinder, isCodePath, type CodeScope } from './code-scopes';
import { groupSessionsByPath, recordLatestEvent, type LatestEventBySession } from './doc-sessions';

/** Agents' edits to the code that a doc covers. */
export interface CodeEditActivity {
  sessions: LatestEventBySession;
  /** The edited scopes, in descending order of session count. `files` lists their edited files. */
  codeScopes: CodeScope[];
  files: string[];
}

/** Index of the logged edits by file and session. */
export class CodeEditIndex {
  static readonly getOrCreate = memoizeWeak((usageSummary: UsageSummary) => new CodeEditIndex(usageSummary));
  readonly sessionsByFile: Map<string, LatestEventBySession>;
  readonly findEditedFiles: (codeScope: CodeScope) => string[];

  private constructor(usageSummary: UsageSummary) {
    this.sessionsByFile = groupSessionsByPath(usageSummary.iterateEvents({ kinds: ['edit'] }));
    this.findEditedFiles = createScopeFileFinder([...this.sessionsByFile.keys()].filter(isCodePath));
  }

  /**
   * Returns the edits to `codeScopes` after `sinceTimestamp`. Excludes sessions that edited `doc` itself: it was
   * already in their context, so they do not show whether it is discoverable.
   */
  getEditActivity(doc: Doc, codeScopes: CodeScope[], sinceTimestamp: number): CodeEditActivity {
    const docEditSessions = this.sessionsByFile.get(doc.path);
    const sessions: LatestEventBySession = new Map();
    const scopeCounts = codeScopes.map((codeScope) => {
      const files = this.findEditedFiles(codeScope);
      const edits = files.flatMap((file) => [...this.sessionsByFile.get(file)!]);
      const recentEdits = edits.filter(
        ([sessionId, { at: timestamp }]) => timestamp > sinceTimestamp && !docEditSessions?.has(sessionId),
      );
      for (const [sessionId, edit] of recentEdits) recordLatestEvent(sessions, sessionId, edit);
      return { codeScope, files, sessionCount: new Set(recentEdits.map(([sessionId]) => sessionId)).size };
    });
    const editedScopes = scopeCounts
      .filter(({ sessionCount }) => sessionCount > 0)
      .sort((a, b) => b.sessionCount - a.sessionCount);
    return {
      sessions,
      codeScopes: editedScopes.map(({ codeScope }) => codeScope),
      files: editedScopes.flatMap(({ files }) => files),
    };
  }
}
