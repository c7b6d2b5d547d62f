import { parseNameSet, type KnownTools } from '../shared/tool-actions';

/** The types of messages and of their parts that the parser reads, or that are known to contain no tool call. */
export const KNOWN_RECORD_TYPES = parseNameSet(
  `user assistant synthetic compaction idle system shell skill native agent-switched model-switched
    location-switched text reasoning file tool step-start step-finish snapshot patch agent subtask retry`,
);

export const KNOWN_TOOLS: KnownTools = {
  ignoredNames: parseNameSet(
    `todowrite todoread webfetch websearch codesearch question invalid lsp batch plan_enter plan_exit`,
  ),
  // The tool of an MCP server is named `<server>_<tool>`.
  openEndedPattern: /_|^execute$/,
};
