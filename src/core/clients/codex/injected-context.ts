import { listAncestorDirectories } from '../../fs/paths';
import type { AgentEvent } from '../../model/events';
import { asShortName, extractTagContent } from '../shared/message-content';
import { resolveToolPath, type ToolCallContext } from '../shared/tool-call-events';

/** In order of precedence: Codex loads the first one that exists in each directory. */
const INSTRUCTION_FILE_NAMES = ['AGENTS.override.md', 'AGENTS.md'];

const REMOVAL_NOTICE_PATTERN = /^(<\w+>\s*)?The previously provided AGENTS\.md instructions no longer apply/m;
const CONTEXT_FILE_PATTERN = /^## (?!Active )[^:\n]+: (.+?)(?: \(lines? [\d-]+\))?\r?$/gm;

/** Returns the events for the instructions or the skill in `text`, which the client injected as a user message. */
export function extractInjectedEvents(callContext: ToolCallContext, text: string): AgentEvent[] {
  if (text.startsWith('<skill>')) {
    const name = asShortName(extractTagContent(text, 'name'));
    const path = extractTagContent(text, 'path');
    if (!name || !path) return [];
    return [
      { kind: 'skill', name },
      { kind: 'load', path: resolveToolPath(callContext, path) },
    ];
  }
  if (!text.startsWith('# AGENTS.md instructions') && !text.startsWith('<user_instructions>')) return [];
  if (REMOVAL_NOTICE_PATTERN.test(text)) return [];
  return findLoadedInstructionFiles(callContext, text).map((path) => ({ kind: 'load', path }));
}

/**
 * Returns a mention for each file that the user attached or selected in an editor. A tab that is only open is not a
 * mention.
 */
export function extractMentionEvents(callContext: ToolCallContext, editorContext: string): AgentEvent[] {
  const paths = Array.from(editorContext.matchAll(CONTEXT_FILE_PATTERN), ([, path = '']) =>
    resolveToolPath(callContext, path.replace(/^\/(?=[a-z]:)/i, '')),
  );
  return [...new Set(paths)]
    .filter((path) => callContext.fileTree.getEntry(path)?.isDirectory === false)
    .map((path) => ({ kind: 'mention', path }));
}

/**
 * `text` concatenates the instruction files from the root down to `cwd` without their paths, so the paths are looked up
 * on disk.
 */
function findLoadedInstructionFiles({ cwd, timestamp, fileTree }: ToolCallContext, text: string): string[] {
  const wasLoaded = (path: string) => {
    const entry = fileTree.getEntry(path);
    if (!entry || entry.isDirectory) return false;
    if (entry.modifiedAt <= timestamp) return true;
    // The file was modified or created after the record. It was loaded if `text` contains its first non-blank line.
    const firstNonBlankLine = fileTree.readLines(path)?.find((line) => line.trim() !== '');
    return firstNonBlankLine !== undefined && text.includes(firstNonBlankLine);
  };
  return [cwd, ...listAncestorDirectories(cwd)].flatMap(
    (directory) => INSTRUCTION_FILE_NAMES.map((name) => `${directory}/${name}`).find(wasLoaded) ?? [],
  );
}
