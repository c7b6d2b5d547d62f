export interface RuleDescription {
  summary: string;
  /** The consequence for agents. */
  impact: string;
  remedy: string;
}

/** The rules that `check` can report, by id. Rules that need logs are absent. */
export const RULE_DESCRIPTIONS: Record<string, RuleDescription> = {
  'router-gap': {
    summary: 'No doc refers to this doc',
    impact: 'Agents find it only by searching.',
    remedy: "Link it from its directory's index or from an instruction file.",
  },
  unreachable: {
    summary: 'No instruction file leads to this doc or folder',
    impact: 'Agents that follow links never reach it.',
    remedy: 'Link it from a doc that an instruction file leads to.',
  },
  'no-index': {
    summary: 'A folder of docs has no index',
    impact: 'Agents must list or search the directory to choose a doc.',
    remedy: 'Add an index that says when to read each doc.',
  },
  'broken-link': {
    summary: 'A link or import points at a file that does not exist',
    impact: 'Agents do not get the text that it refers to.',
    remedy: 'Correct the path, or remove the link.',
  },
  'no-entry-point': {
    summary: 'No instruction file loads at launch',
    impact: "Agents start with no pointer to the project's docs.",
    remedy: 'Create an instruction file that links the main docs.',
  },
  'oversized-context': {
    summary: "An instruction file is over a client's limit",
    impact: 'The client drops the end of the file, or follows it less well.',
    remedy: 'Move detail into docs that the file links.',
  },
  'stale-path': {
    summary: 'An instruction names a file or directory that does not exist',
    impact: 'Agents look for it, or create it again.',
    remedy: 'Correct the path, or remove the instruction.',
  },
  'stale-command': {
    summary: 'An instruction names a script or target that no manifest defines',
    impact: 'The command fails when an agent runs it.',
    remedy: 'Correct the command, or define the script.',
  },
  'broken-anchor': {
    summary: 'A link points at a heading that does not exist',
    impact: 'Agents cannot find the section that it refers to.',
    remedy: 'Correct the anchor, or restore the heading.',
  },
  'invalid-definition': {
    summary: 'A skill, rule or subagent does not load as intended',
    impact: 'The client that it is for skips it, truncates it or ignores its scope.',
    remedy: 'Correct its path or front matter as the message says.',
  },
  'unmatched-glob': {
    summary: 'A scoped rule matches no file',
    impact: 'No file causes the client to load the rule.',
    remedy: 'Correct its globs, or remove the rule.',
  },
  'instruction-drift': {
    summary: 'Instructions differ between clients or contradict each other',
    impact: 'What an agent does depends on its client, or on which instruction it prefers.',
    remedy: 'Keep each instruction in one file, and import that file in the others.',
  },
  'context-budget': {
    summary: "A client's launch context exceeds the budget",
    impact: 'Every session pays for these tokens before its first prompt.',
    remedy: 'Scope, merge or move what "dogear context" lists, or raise contextBudgetTokens in .dogear.json.',
  },
};
