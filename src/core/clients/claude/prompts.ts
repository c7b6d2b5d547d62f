import { asObject, asString, type JsonObject } from '../../util/json';
import { extractTagContent, listContentTexts } from '../shared/message-content';

export interface ClaudePrompt {
  /** The text as the user typed it. */
  text: string;
  /** The slash command, without its slash. */
  command?: string;
}

const INJECTED_TEXT_PATTERN =
  /^\s*(\[Request interrupted by user|<(local-command-|bash-(input|stdout|stderr)|ide_|task-notification|system-reminder|teammate-message|user-memory-input|user-prompt-submit-hook))/;
/** Context that the client prepends to the prompt, in the same content block. */
const PREAMBLE_PATTERN = /^\s*<(ide_\w+|system-reminder)>[^]*?<\/\1>\s*/;

/** Slash commands that the client handles locally, and that therefore start no task. */
const LOCAL_COMMANDS = new Set(
  `add-dir agents clear color compact config context copy cost doctor effort exit export fast help hooks ide login logout
  mcp memory model output-style permissions plugin quit release-notes reload-plugins rename resume rewind sandbox skills
  stats status tasks terminal-setup theme upgrade usage vim todos bashes bug feedback keybindings privacy-settings`.split(
    /\s+/,
  ),
);

/** Returns the prompt in a record of the main agent, or undefined if the user did not write it. */
export function parsePrompt(record: JsonObject): ClaudePrompt | undefined {
  if (record.isSidechain === true) return undefined;
  const isQueued = record.type === 'attachment';
  const source = isQueued ? asObject(record.attachment) : record;
  if (isQueued ? source.type !== 'queued_command' : record.type !== 'user') return undefined;
  if (!isFromUser(source)) return undefined;

  const content = isQueued ? source.prompt : asObject(record.message).content;
  const blockTypes = Array.isArray(content) ? content.map((block) => asObject(block).type) : [];
  if (blockTypes.includes('tool_result')) return undefined;
  const text = listContentTexts(content)
    .map(stripPreamble)
    .filter((block) => block !== '' && !INJECTED_TEXT_PATTERN.test(block))
    .join('\n');
  if (text === '' && !blockTypes.includes('image')) return undefined;
  return text.startsWith('<command-') ? parseSlashCommand(text) : { text };
}

function isFromUser(source: JsonObject): boolean {
  return (
    !source.isMeta &&
    !source.isCompactSummary &&
    !source.sourceToolUseID &&
    source.promptSource !== 'system' &&
    (asString(source.commandMode) ?? 'prompt') === 'prompt' &&
    asObject(source.origin).kind !== 'task-notification'
  );
}

export function stripPreamble(block: string): string {
  for (let match; (match = PREAMBLE_PATTERN.exec(block));) block = block.slice(match[0].length);
  return block;
}

function parseSlashCommand(text: string): ClaudePrompt | undefined {
  const command = extractTagContent(text, 'command-name')?.trim().replace(/^\//, '');
  if (!command || LOCAL_COMMANDS.has(command)) return undefined;
  return { text: `/${command} ${extractTagContent(text, 'command-args') ?? ''}`.trimEnd(), command };
}
