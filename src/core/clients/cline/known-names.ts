import { parseNameSet, type KnownTools } from '../shared/tool-actions';

/** The types of content blocks that the parser reads, or that are known to contain no activity. */
export const KNOWN_RECORD_TYPES = parseNameSet(
  `text file image document media thinking redacted_thinking tool_use tool_result`,
);

export const KNOWN_TOOLS: KnownTools = {
  ignoredNames: parseNameSet(
    `search_codebase fetch_web_content ask_question submit_and_exit ux_verifier report_ux_verification switch_to_act_mode
    browser_action web_fetch web_search access_mcp_resource load_mcp_documentation new_task new_rule condense
    summarize_task report_bug act_mode_respond focus_chain generate_explanation`,
  ),
  openEndedPattern: /__|^team_/,
};
