import { parseNameSet, type KnownTools } from '../shared/tool-actions';

/** The record types that the parser reads, or that are known to contain no activity. */
export const KNOWN_RECORD_TYPES = parseNameSet(
  `session message compaction model_change thinking_level_change usage context_edit branch_summary custom
    custom_message label session_info`,
);

export const KNOWN_TOOLS: KnownTools = {
  ignoredNames: parseNameSet(`tool_search list_mcp_resources list_mcp_resource_templates read_mcp_resource`),
  openEndedPattern: /^mcp__|^codemode$/,
};

export const KNOWN_ROLES = parseNameSet(
  'system user assistant toolResult bashExecution custom hookMessage branchSummary compactionSummary',
);
