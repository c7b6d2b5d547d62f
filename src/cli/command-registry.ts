import type { Command } from 'commander';

interface CommandEntry {
  summary: string;
  /** Imports the command's module, whose `defineCommand` adds the arguments, options, examples and action. */
  loadModule: () => Promise<{ defineCommand: (command: Command) => void }>;
}

export const COMMANDS: Record<string, CommandEntry> = {
  status: { summary: 'show the heat of every doc', loadModule: () => import('./commands/status') },
  watch: { summary: 'show the docs that agents read, live', loadModule: () => import('./commands/watch') },
  doc: { summary: 'show which sections of one doc agents have seen', loadModule: () => import('./commands/doc') },
  insights: { summary: 'show health, trend, tasks and findings', loadModule: () => import('./commands/insights') },
  suggestions: {
    summary: 'list the fixes with the most evidence, or apply them',
    loadModule: () => import('./commands/suggestions'),
  },
  check: {
    summary: 'fail on findings that are not in the baseline; needs no logs',
    loadModule: () => import('./commands/check'),
  },
  directives: {
    summary: 'show whether agents followed each instruction',
    loadModule: () => import('./commands/directives'),
  },
  context: { summary: 'show what every session loads at launch', loadModule: () => import('./commands/context') },
  note: { summary: 'add, list, edit or remove timeline notes', loadModule: () => import('./commands/note') },
  search: { summary: 'search what was learned in every project', loadModule: () => import('./commands/search') },
  remember: {
    summary: 'add an observation to memory, or resolve a problem',
    loadModule: () => import('./commands/remember'),
  },
  projects: {
    summary: 'list, export or link the projects that agents worked in',
    loadModule: () => import('./commands/projects'),
  },
  conversations: {
    summary: 'turn the search of past conversations on or off',
    loadModule: () => import('./commands/conversations'),
  },
  recall: { summary: 'build and query the recall index', loadModule: () => import('./commands/recall') },
  vocabulary: { summary: "print the project's own terms", loadModule: () => import('./commands/vocabulary') },
  sync: {
    summary: 'keep the evidence from the logs before they are deleted',
    loadModule: () => import('./commands/sync'),
  },
  ingest: { summary: 'record one event from another tool', loadModule: () => import('./commands/ingest') },
  forget: { summary: 'erase all that Dogear holds about the project', loadModule: () => import('./commands/forget') },
  include: { summary: 'stop excluding the project', loadModule: () => import('./commands/include') },
  doctor: {
    summary: 'check that Dogear finds and understands the logs',
    loadModule: () => import('./commands/doctor'),
  },
  setup: {
    summary: 'register the optional status line, hook and MCP server',
    loadModule: () => import('./commands/setup'),
  },
  statusline: {
    summary: "print the docs consulted, for Claude Code's status line",
    loadModule: () => import('./commands/statusline'),
  },
  mcp: { summary: 'serve search and doc status to agents over stdio', loadModule: () => import('./commands/mcp') },
};
