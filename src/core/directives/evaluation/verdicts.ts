import { getBaseName, isDocPath } from '../../fs/paths';
import type { Directive, PublishEvent } from '../../model/directive';
import type { MatchLevel } from '../matching/command-matcher';
import { compileDirectiveGlobs, createTargetMatcher, isInDirectory, type PathMatcher } from '../matching/path-matcher';
import type { TraceEntry } from './trace';

export type UnknownReason =
  'unclear-command' | 'script' | 'hook' | 'requested' | 'running' | 'missing-doc' | 'reverted';

/** `position` is the index of the offending entry. `awaitsEnd` is set if the session can still comply. */
export type Judgement =
  | { verdict: 'followed' }
  | { verdict: 'unknown'; reason: UnknownReason }
  | { verdict: 'violated'; position: number; awaitsEnd?: boolean };

/** One session, and the facts of the project on which its verdicts depend. */
export interface SessionFacts {
  entries: TraceEntry[];
  /** The indexes of the session's own edits, and of its commits, pushes and pull requests. */
  editPositions: number[];
  publishPositions: number[];
  /** Whether the file can be part of a commit. */
  isVersioned(path: string): boolean;
  /** Whether a git hook runs at `event`. */
  hasGitHook(event: PublishEvent): boolean;
  /** Whether a client's settings have a hook that may run one of `commands`. */
  hasClientHook(commands: string[]): boolean;
  /** Returns the paths under which `doc` can be read: itself and its symbolic links. None if it does not exist. */
  listDocPaths(doc: string): string[];
  isLoadedAtLaunch(doc: string): boolean;
}

type EntryOfKind<Kind> = TraceEntry & { kind: Kind };

const FOLLOWED: Judgement = { verdict: 'followed' };
const SCRATCH_FILE_PATTERN = /\.(log|txt|out|tmp|diff|patch)$|^\.git\//;
const createUnknown = (reason: UnknownReason): Judgement => ({ verdict: 'unknown', reason });

/** Gives the verdict on one directive for any session. `index` is the directive's index in `Matches`. */
export class DirectiveJudge {
  private readonly isTarget: PathMatcher;
  private readonly isCompanion: PathMatcher;
  private readonly concernsFileTypes: boolean;

  constructor(
    private readonly directive: Directive,
    private readonly index: number,
  ) {
    this.isTarget = createTargetMatcher(directive);
    this.concernsFileTypes =
      directive.type !== 'path_avoided' && 'globs' in directive && /^\*\*\/\*/.test(directive.globs?.[0] ?? '');
    this.isCompanion =
      ('companionGlobs' in directive && compileDirectiveGlobs(directive.companionGlobs)) || (() => false);
  }

  /** Returns undefined if the directive does not apply to the session. */
  judgeSession(session: SessionFacts): Judgement | undefined {
    let result: Judgement | undefined;
    for (const judgement of this.judgeOccasions(session)) {
      const isExcused = judgement.verdict === 'violated' && this.wasRequested(session, judgement);
      if (judgement.verdict === 'violated' && !isExcused) return judgement;
      if (result?.verdict !== 'unknown') result = isExcused ? createUnknown('requested') : judgement;
    }
    return result;
  }

  private judgeOccasions(session: SessionFacts): Judgement[] {
    const { directive } = this;
    const { entries, publishPositions } = session;
    const getEdit = (position: number) => entries[position] as EntryOfKind<'edit'>;
    // A rule for a file type does not concern the files that git ignores, such as scratch scripts.
    const isExempt = (path: string) => this.concernsFileTypes && !session.isVersioned(path);
    const editPositions = session.editPositions.filter((position) => {
      const { path } = getEdit(position);
      return this.isTarget(path) && !isExempt(path);
    });
    const certainEdits = editPositions.filter((position) => !getEdit(position).isUncertain);
    const isScoped = Boolean(directive.scopeDirectory ?? directive.scopeGlobs);
    const scopeStart = isScoped ? (certainEdits[0] ?? Infinity) : 0;
    const listPublishPositions = (event: PublishEvent) =>
      publishPositions.filter(
        (position) => position >= scopeStart && (entries[position] as EntryOfKind<'publish'>).event === event,
      );

    switch (directive.type) {
      case 'command_avoided':
        return this.judgeAvoidedCommands(entries, directive.scopeGlobs ? scopeStart : 0);
      case 'path_avoided': {
        const isInScope = (position: number) => isInDirectory(directive.scopeDirectory, getEdit(position).path);
        const judgeEdit = (position: number) =>
          judgeAct(getEdit(position).isUncertain ? 'possible' : 'certain', position);
        return session.editPositions.some(isInScope) ? [FOLLOWED, ...editPositions.map(judgeEdit)] : [];
      }
      case 'text_avoided':
        return editPositions.map((position) => this.judgeAddedText(session, position));
      case 'commit_message':
        return listPublishPositions('commit').map((position) =>
          judgeAct((entries[position] as EntryOfKind<'publish'>).matches[this.index], position),
        );
      case 'command_before_commit': {
        const codeEdits = certainEdits.filter((position) => isCodeFile(getEdit(position).path, session));
        return listPublishPositions(directive.before ?? 'commit').flatMap((position, index, positions) => {
          const lastEdit = codeEdits.findLast((editPosition) => editPosition < position);
          if (lastEdit === undefined || lastEdit < (positions[index - 1] ?? -1)) return [];
          return this.judgeRequiredCommand(session, lastEdit, position + 1) ?? { verdict: 'violated', position };
        });
      }
      case 'tests_before_commit':
        return listPublishPositions('commit')
          .slice(0, 1)
          .map((position) => judgeTests(session, position));
      case 'command_after_edit':
        return certainEdits
          .slice(-1)
          .map(
            (position) =>
              this.judgeRequiredCommand(session, position, entries.length) ?? createOmission(session, position),
          );
      case 'edited_together':
        return certainEdits
          .slice(-1)
          .map((position) => this.judgeCompanionEdit(entries) ?? createOmission(session, position));
      case 'doc_before_edit':
        return certainEdits
          .filter((position) => getEdit(position).path !== directive.doc)
          .slice(0, 1)
          .map((position) => judgeDocRead(session, [directive.doc], position) ?? { verdict: 'violated', position });
      case 'skill_used':
      case 'route_followed': {
        const position = entries.findIndex(
          (entry) => entry.kind === 'prompt' && !entry.isInherited && entry.topics.includes(this.index),
        );
        if (position < 0) return [];
        const judgement =
          directive.type === 'skill_used'
            ? judgeSkillUse(entries, directive.skills)
            : judgeDocRead(session, directive.paths, entries.length);
        return [judgement ?? { verdict: 'violated', position, awaitsEnd: true }];
      }
    }
  }

  private judgeAvoidedCommands(entries: TraceEntry[], start: number): Judgement[] {
    const judgements: Judgement[] = [];
    for (let position = start; position < entries.length; position++) {
      const entry = entries[position]!;
      if (entry.kind !== 'command' || entry.isInherited || entry.isDenied || entry.directory === undefined) continue;
      const level = entry.matches[this.index];
      if ((level || judgements.length === 0) && isInDirectory(this.directive.scopeDirectory, entry.directory))
        judgements.push(judgeAct(level, position));
    }
    return judgements;
  }

  /** Text that the session removed again before its next commit, such as a debugging statement, is no violation. */
  private judgeAddedText({ entries, publishPositions }: SessionFacts, position: number): Judgement {
    const { path, matches } = entries[position] as EntryOfKind<'edit'>;
    const judgement = judgeAct(matches[this.index], position);
    if (judgement.verdict !== 'violated') return judgement;
    const mayRemoveText = (entry: TraceEntry) => {
      if (entry.kind === 'edit') return entry.path === path && entry.removals.includes(this.index);
      if (entry.kind !== 'command' || !entry.mayRevertFiles || entry.isDenied) return false;
      return !entry.mentionedNames?.length || entry.mentionedNames.includes(getBaseName(path));
    };
    const end = publishPositions.find((publishPosition) => publishPosition > position);
    return entries.slice(position + 1, end).some(mayRemoveText) ? createUnknown('reverted') : judgement;
  }

  /** Returns undefined if the command certainly did not run between `start` and `end`. */
  private judgeRequiredCommand(session: SessionFacts, start: number, end: number): Judgement | undefined {
    const entries = session.entries.slice(start, end);
    const commands = entries.filter((entry) => entry.kind === 'command');
    if (commands.some(({ matches }) => matches[this.index] === 'certain')) return FOLLOWED;
    if (commands.some(({ matches }) => matches[this.index] === 'possible')) return createUnknown('unclear-command');
    const requiredCommands = 'commands' in this.directive ? this.directive.commands : [];
    if (requiredCommands.some((command) => command.includes('test')) && entries.some(({ kind }) => kind === 'test'))
      return createUnknown('unclear-command');
    return session.hasClientHook(requiredCommands) ? createUnknown('hook') : findIndirectRun(session, entries);
  }

  private judgeCompanionEdit(entries: TraceEntry[]): Judgement | undefined {
    if (entries.some((entry) => entry.kind === 'edit' && this.isCompanion(entry.path))) return FOLLOWED;
    // A generator, a package manager or `cp` writes files without an edit.
    const mayWrite = (entry: TraceEntry) => entry.kind === 'command' && !entry.isDenied && entry.mayWriteFiles;
    return entries.some(mayWrite) ? createUnknown('script') : undefined;
  }

  /** Whether a prompt before the violation asked for it. */
  private wasRequested({ entries }: SessionFacts, { position }: { position: number }): boolean {
    const act = entries[position]!;
    const { type } = this.directive;
    const end = type === 'command_after_edit' || type === 'edited_together' ? entries.length : position + 1;
    const precedingEntries = entries.slice(0, end);
    const prompts = precedingEntries.filter((entry) => entry.kind === 'prompt');
    if (prompts.some(({ matches }) => matches[this.index])) return true;
    if (type !== 'command_avoided' && type !== 'path_avoided') return false;
    if (prompts.length > 1 && prompts.at(-1)?.isApproval) return true;
    return (
      act.kind === 'edit' &&
      (prompts.some(({ mentionedNames }) => mentionedNames.includes(getBaseName(act.path))) ||
        precedingEntries.some((entry) => entry.kind === 'mention' && entry.path === act.path))
    );
  }
}

const isCodeFile = (path: string, session: SessionFacts) =>
  !isDocPath(path) && !SCRATCH_FILE_PATTERN.test(path) && session.isVersioned(path);

function judgeAct(level: MatchLevel | undefined, position: number): Judgement {
  if (level === 'certain') return { verdict: 'violated', position };
  return level === 'possible' ? createUnknown('unclear-command') : FOLLOWED;
}

/** The violation of something that had to follow the edit at `position`. It is final once the session commits. */
const createOmission = ({ publishPositions }: SessionFacts, position: number): Judgement => ({
  verdict: 'violated',
  position,
  awaitsEnd: !publishPositions.some((publishPosition) => publishPosition > position),
});

function findIndirectRun(session: SessionFacts, entries: TraceEntry[]): Judgement | undefined {
  if (entries.some((entry) => entry.kind === 'command' && entry.isScript && !entry.isDenied))
    return createUnknown('script');
  const runsHook = (entry: TraceEntry) =>
    entry.kind === 'publish' && !entry.skipsHooks && session.hasGitHook(entry.event);
  return entries.some(runsHook) ? createUnknown('hook') : undefined;
}

function judgeTests(session: SessionFacts, position: number): Judgement {
  const entries = session.entries.slice(0, position + 1);
  const tests = entries.filter((entry) => entry.kind === 'test');
  if (tests.some(({ passed }) => passed)) return FOLLOWED;
  if (tests.some(({ passed }) => passed === undefined)) return createUnknown('unclear-command');
  return (tests.length === 0 && findIndirectRun(session, entries)) || { verdict: 'violated', position };
}

/** Returns undefined if none of `docs` was read before `end`. */
function judgeDocRead(session: SessionFacts, docs: string[], end: number): Judgement | undefined {
  const entries = session.entries.slice(0, end);
  const existingPaths = docs.flatMap((doc) => session.listDocPaths(doc));
  const paths = [...docs, ...existingPaths].map((path) => path.replace(/\/$/, ''));
  const isRead = (entry: TraceEntry) => 'path' in entry && paths.some((path) => isInDirectory(path, entry.path));
  if (entries.some(isRead) || paths.some((path) => session.isLoadedAtLaunch(path))) return FOLLOWED;
  if (existingPaths.length === 0) return createUnknown('missing-doc');
  const names = paths.map(getBaseName);
  const mayRead = (entry: TraceEntry) =>
    entry.kind === 'command' && (entry.mentionedNames?.some((name) => names.includes(name)) ?? true);
  return entries.some(mayRead) ? createUnknown('unclear-command') : undefined;
}

function judgeSkillUse(entries: TraceEntry[], skills: string[]): Judgement | undefined {
  // A plugin's skill is logged as `plugin:skill`.
  const isListed = (name: string) => skills.some((skill) => name === skill || name.endsWith(`:${skill}`));
  return entries.some((entry) => entry.kind === 'skill' && isListed(entry.name)) ? FOLLOWED : undefined;
}
