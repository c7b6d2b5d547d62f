import { asObject, type JsonObject } from '../../util/json';
import { isShellTool } from './payloads/tools';

/** The types of records, response items and completed items that the parser reads, or that contain no activity. */
const KNOWN_TYPES = new Set<unknown>(
  `session_meta turn_context world_state compacted token_usage_record inter_agent_communication retained_context
  inter_agent_communication_metadata dynamic_tools_updated security_risk_score realtime_item
  message agent_message reasoning local_shell_call function_call function_call_output custom_tool_call
  custom_tool_call_output tool_search_call tool_search_output web_search_call image_generation_call additional_tools
  ghost_snapshot compaction compaction_summary compaction_trigger context_compaction configuration_update other
  UserMessage AgentMessage FunctionCallOutput HookPrompt Plan Reasoning CommandExecution DynamicToolCall McpToolCall
  CollabAgentToolCall SubAgentActivity WebSearch ImageView ImageGeneration Extension EnteredReviewMode ExitedReviewMode
  FileChange ContextCompaction`.split(/\s+/),
);

/** The built-in tools, other than shells, that the parser reads or that read and edit no project file. */
const KNOWN_TOOLS = new Set(
  `exec wait write_stdin apply_patch update_plan view_image sleep search web_search tool_search request_user_input
  request_user_input_async request_permissions spawn_agent list_agents send_message send_input wait_agent close_agent
  resume_agent interrupt_agent followup_task get_goal create_goal update_goal list_mcp_resources read_mcp_resource
  list_mcp_resource_templates`.split(/\s+/),
);

/** Events other than completed items serve only the user interface, so their types are not checked. */
export function isKnownEntryType(type: unknown, record: JsonObject): boolean {
  if (record.type === 'event_msg' && asObject(record.payload).type !== 'item_completed') return true;
  // Codex 0.29 wrote `record_type` on the records that have no `type`.
  return KNOWN_TYPES.has(type) || record.record_type === 'state';
}

/** A tool with a namespace or a qualified name belongs to an MCP server or an app that the user chose. */
export function isKnownTool(name: string, namespace: unknown): boolean {
  return KNOWN_TOOLS.has(name) || isShellTool(name) || Boolean(namespace) || /__|\./.test(name);
}
