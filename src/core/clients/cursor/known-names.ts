import { parseNameSet, type KnownTools } from '../shared/tool-actions';

/** The record types that the parser reads, or that are known to contain no activity. */
export const KNOWN_RECORD_TYPES = parseNameSet(`user assistant turn_ended`);

export const KNOWN_TOOLS: KnownTools = {
  ignoredNames: parseNameSet(
    `AskQuestion Await AwaitShell CreatePlan GenerateImage GetDynamicTools GetMcpTools FetchMcpResource
    ListMcpResources ReadLints SwitchMode TodoWrite UpdateCurrentStep WebFetch WebSearch`,
  ),
  openEndedPattern: /^mcp_/,
};
