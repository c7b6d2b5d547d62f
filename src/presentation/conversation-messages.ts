/** Shown wherever conversations can be enabled. */
export const CONVERSATION_STORAGE_NOTICE =
  "Dogear keeps your prompts and the agents' answers, from all projects, on this machine. " +
  'Recognised secrets are removed first, and tool output is never stored.';
