import { parseNameSet, type KnownTools } from '../shared/tool-actions';

/** The record types that the parser reads, or that are known to contain no activity. */
export const KNOWN_RECORD_TYPES = parseNameSet(`user assistant tool_result system`);

export const KNOWN_TOOLS: KnownTools = {
  ignoredNames: parseNameSet(
    `todo_write save_memory manage_memory search_memory enter_plan_mode exit_plan_mode web_fetch web_search image_gen
    video_gen zoom_image display_image lsp ask_user_question ask_user_question_async wait_for_user_input cron_create
    cron_list cron_delete autofix_pr loop_wakeup create_sub_session list_sub_sessions wait_sub_sessions list_agents
    get_context_remaining task_stop task_create task_update task_list team_create team_delete team_plan_approval
    request_shutdown send_message structured_output monitor tool_search read_mcp_resource mcp_events
    subscribe_mcp_event advisor enter_worktree exit_worktree workflow artifact record_artifact record_source
    report_findings get_goal update_goal propose_goal prune_tool_result`,
  ),
  openEndedPattern: /__|^omni_|^exec$/,
};
