import { isMarkdownPath } from '../../fs/paths';
import { asArray, asObject, asString, asStrings, type JsonObject } from '../../util/json';
import { listContentTexts } from '../shared/message-content';
import { resolveToolPath, type ToolCallContext } from '../shared/tool-call-events';
import { stripPreamble } from './prompts';

// Files that enter the context without a tool call: the user's mentions, and files that the client loads.

const MENTION_PATTERN = /(?:^|[\s(，。、])@(?:"([^"\n]+)"|((?:\\ |\S)+))/g;
const IDE_SELECTION_PATTERN = /^<ide_selection>The user selected (?:the )?lines \d+ to \d+ from (.+):\r?$/m;
const MAX_MENTION_COUNT = 200;

/**
 * Returns the files referenced as `@path` or selected in the editor. Only an existence check distinguishes a path from
 * a user handle or a decorator.
 */
export function findMentionedFiles(content: unknown, callContext: ToolCallContext): string[] {
  const paths = new Set<string>();
  for (const text of listContentTexts(content)) {
    const selectedPath = text.startsWith('<ide_selection>') && IDE_SELECTION_PATTERN.exec(text)?.[1];
    if (selectedPath) paths.add(resolveToolPath(callContext, selectedPath));
    const promptText = stripPreamble(text).replace(/<\/?command-args>/g, ' ');
    let candidateCount = 0;
    for (const [, quotedPath, unquotedPath = ''] of promptText.matchAll(MENTION_PATTERN)) {
      if (++candidateCount > MAX_MENTION_COUNT) break;
      const path = resolveMentionedFile(quotedPath ?? unquotedPath.replaceAll('\\ ', ' '), callContext);
      if (path) paths.add(path);
    }
  }
  return [...paths];
}

function resolveMentionedFile(mentionText: string, callContext: ToolCallContext): string | undefined {
  if (mentionText.length > 1024) return undefined;
  const trimmedMentionText = mentionText.replace(/#.*|('s)?[^\p{L}\p{N}\p{M}]{0,8}$/u, '');
  return [mentionText, trimmedMentionText]
    .map((candidate) => resolveToolPath(callContext, candidate))
    .find((path) => callContext.fileTree.getEntry(path)?.isDirectory === false);
}

/** Returns the path of the file that the client attached because the user mentioned or selected it. */
export function getAttachedFile({ type, filename }: JsonObject): string | undefined {
  const isMention = type === 'file' || type === 'already_read_file' || type === 'selected_lines_in_ide';
  return isMention ? asString(filename) : undefined;
}

/** Returns the paths of the instruction files in `attachment`. */
export function listLoadedFiles(attachment: JsonObject): string[] {
  switch (attachment.type) {
    case 'instructions':
      return asStrings(asArray(attachment.files).map((file) => asObject(file).path));
    case 'nested_memory':
      return asStrings([attachment.path]);
    case 'hook_additional_context':
      // The client logs a nested AGENTS.md as hook context.
      return asStrings([attachment.content].flat())
        .map((text) => /^Contents of (.{1,1024}):\n/.exec(text)?.[1] ?? '')
        .filter(isMarkdownPath);
    default:
      return [];
  }
}

/** If `text` is the body of a skill, returns the skill's directory. */
export function parseSkillDirectory(text: string): string | undefined {
  return /^Base directory for this skill: (.+)/.exec(text)?.[1];
}
