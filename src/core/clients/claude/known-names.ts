/** The record types that the parser reads, or that are known to contain no activity. */
const KNOWN_RECORD_TYPES = new Set<unknown>(
  `user assistant attachment system summary progress queue-operation last-prompt mode permission-mode atis-latch tag
  api-request api-request-shape api-request-blob api-request-route call-started tools-used cost-state data-flow-records
  file-history-snapshot file-history-delta attribution-snapshot content-replacement speculation-accept task-summary
  ai-title custom-title agent-name agent-color agent-setting pr-link frame-link bridge-session session-owner relocated
  worktree-state artifact-comment-monitor artifact-autoreact-ledger saved_hook_context`.split(/\s+/),
);

/** The built-in tools that the parser reads, or that are known to read and edit no project file. */
const KNOWN_TOOLS = new Set(
  `Read NotebookRead Edit MultiEdit NotebookEdit Write Grep Glob LS Skill Bash PowerShell Task Agent Workflow REPL Poll
  BashOutput KillBash KillShell Monitor TaskOutput TaskStop TaskCreate TaskUpdate TaskGet TaskList AgentOutputTool
  TodoWrite TodoRead WebFetch WebSearch ToolSearch AskUserQuestion SlashCommand EnterPlanMode ExitPlanMode exit_plan_mode
  EnterWorktree ExitWorktree SendMessage SendUserMessage SendUserFile ListAgents TeamCreate TeamDelete CronCreate
  CronDelete CronList ScheduleWakeup RemoteTrigger PushNotification Artifact LSP Sleep StructuredOutput
  ListMcpResourcesTool ReadMcpResourceTool`.split(/\s+/),
);

export const isKnownRecordType = (type: unknown): boolean => KNOWN_RECORD_TYPES.has(type);

/** The user chooses the MCP servers, so their tools indicate no change of the format. */
export const isKnownTool = (name: string): boolean => KNOWN_TOOLS.has(name) || name.startsWith('mcp__');
