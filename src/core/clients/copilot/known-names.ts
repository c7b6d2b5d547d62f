import { parseNameSet, type KnownTools } from '../shared/tool-actions';

/** The record types that the parser reads, or that are known to contain no activity. */
const KNOWN_EVENT_TYPES = parseNameSet(
  `abort user.message human_response.recorded external_tool.requested tool_search.activated assistant.message
    assistant.reasoning assistant.turn_start assistant.turn_end system.message system.notification
    tool.execution_start tool.execution_complete tool.user_requested skill.invoked skill.invoked_ref
    skill.context_delivered skill.context_delivered_ref subagent.started subagent.completed subagent.configured
    subagent.failed subagent.selected subagent.deselected session.start session.resume session.shutdown session.info
    session.warning session.error session.context_changed session.context_cleared session.compaction_start
    session.compaction_complete session.truncation session.snapshot_rewind session.journal_link session.handoff
    session.import_legacy session.title_changed session.auto_mode_resolved session.autopilot_objective_changed
    session.binary_asset session.canvas.recorded session.canvas.removed session.completion_receipt
    session.mode_changed session.mode_notice_delivered session.model_change session.model_deselected
    session.permission_recovery session.permissions_changed session.plan_changed session.remote_steerable_changed
    session.request_body_compression_disabled session.session_limits_changed session.task_complete
    session.usage_record session.usage_checkpoint session.workspace_file_changed`,
);

const IGNORED_EVENT_GROUP_PATTERN = /^((model|hook|permission|mcp)\.|\w+\.(fusion|schedule)_)/;

export const isKnownEventType = (type: string): boolean =>
  KNOWN_EVENT_TYPES.has(type) || IGNORED_EVENT_GROUP_PATTERN.test(type);

export const KNOWN_TOOLS: KnownTools = {
  ignoredNames: parseNameSet(
    `task skill ask_user report_intent update_todo sql session_store_sql web_fetch web_search store_memory
    vote_memory task_complete exit_plan_mode tool_search tool_search_tool_regex rename_chat lsp semantic_code_search
    fetch_copilot_cli_documentation list_agents read_agent write_agent run_dynamic_workflow dynamic_workflows_manage
    list_bash read_bash write_bash stop_bash list_powershell read_powershell write_powershell stop_powershell
    copilot_applyPatch copilot_createFile copilot_createDirectory copilot_insertEdit copilot_replaceString
    copilot_multiReplaceString copilot_editNotebook copilot_searchCodebase copilot_searchWorkspaceSymbols
    copilot_listCodeUsages copilot_getErrors copilot_getChangedFiles copilot_fetchWebPage copilot_githubRepo
    copilot_memory copilot_viewImage copilot_askQuestions copilot_think manage_todo_list get_terminal_output
    send_to_terminal await_terminal kill_terminal terminal_last_command terminal_selection run_task get_task_output
    create_and_run_task runTests open_browser_page navigate_page read_page screenshot_page click_element
    type_in_page run_playwright_code`,
  ),
  // The tool of an MCP server is named `<server>-<tool>`, or `mcp_<server>_<tool>` in Copilot Chat.
  openEndedPattern: /-|^(mcp|vscode)_/,
};
