import type { PublishEvent } from '../../model/directive';
import type { MatchLevel } from '../matching/command-matcher';

/** How an item matches each directive, by the directive's index. A missing entry is `none`. */
export type Matches = Partial<Record<number, MatchLevel>>;

/** An operation or event after matching. It contains no command, prompt or file content. Paths are project-relative. */
export type TraceItem =
  /**
   * `directory` is undefined outside the project. `isScript` is set if it may have run other commands, and
   * `mentionedNames` has the base names of its path arguments, unless they are unknown.
   */
  | {
      kind: 'command';
      matches: Matches;
      directory?: string;
      isDenied?: boolean;
      isScript?: boolean;
      mayWriteFiles?: boolean;
      /** It may undo an edit, by restoring, overwriting or deleting a file. */
      mayRevertFiles?: boolean;
      mentionedNames?: string[];
    }
  /** `matches` concerns the added text. `removals` has the directives whose text the edit may have removed. */
  | { kind: 'edit'; path: string; matches: Matches; removals: number[]; isUncertain?: boolean }
  /** `matches` tells whether the commit message violates a directive. */
  | { kind: 'publish'; event: PublishEvent; matches: Matches; skipsHooks?: boolean }
  /** `matches` has the directives that the prompt excuses, and `topics` those whose topic it contains. */
  | { kind: 'prompt'; matches: Matches; topics: number[]; isApproval: boolean; mentionedNames: string[] }
  | { kind: 'read' | 'load' | 'mention'; path: string }
  | { kind: 'skill'; name: string }
  | { kind: 'test'; passed: boolean | undefined }
  | { kind: 'compaction' };

export interface TraceStep {
  id: string;
  at: number;
  /** Identifies the subagent; undefined for the main agent. */
  agent: string | undefined;
  isCopied: boolean;
  items: TraceItem[];
}

/** An item in the order of its session. */
export type TraceEntry = TraceItem & {
  step: TraceStep;
  /** The step belongs to another session or was erased. It can satisfy a directive, but never makes one apply. */
  isInherited: boolean;
};
