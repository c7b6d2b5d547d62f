import { parseNameSet, type KnownTools } from '../shared/tool-actions';

/** The record types that the parser reads, or that are known to contain no activity. */
export const KNOWN_RECORD_TYPES = parseNameSet(`user gemini info warning error`);

export const KNOWN_TOOLS: KnownTools = {
  ignoredNames: parseNameSet(
    `ask_user complete_task enter_plan_mode exit_plan_mode get_internal_docs google_web_search list_mcp_resources
    read_mcp_resource save_memory update_topic web_fetch write_todos list_background_processes
    read_background_output tracker_add_dependency tracker_create_task tracker_get_task tracker_list_tasks
    tracker_update_task tracker_visualize`,
  ),
  openEndedPattern: /^mcp_|^discovered_tool_|__/,
};
