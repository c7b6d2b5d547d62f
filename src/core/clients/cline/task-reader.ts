import { isAbsolutePath, normalizePath } from '../../fs/paths';
import type { AgentAction } from '../shared/agent-action';
import { hashPath } from '../shared/file-actions';
import type { ReadRequest, ReadResult } from '../shared/session-storage';
import { SnapshotSteps } from '../shared/snapshot-steps';
import { clineDefinition } from './definition';
import { readTaskOrigin, WORKING_DIRECTORY_PATTERN } from './task-storage';
import { listResultActions, type TaskResult } from './task-tools';
import { readTaskTurns, type TaskCall } from './task-turns';

/** The header of a result, which is the same for native and XML calls. */
const RESULT_HEADER_PATTERN = /^\[(\w+)(?: for '([^]*?)'(?: in '[^\n]*?')?| [^\]\n]*)?\] Result:/;
const PROMPT_PATTERN = /<(task|feedback|answer|user_message)>([^]*?)<\/\1>/;
const MENTION_PATTERN = /^<file_content path="([^"\n]+)">\n(?!Error fetching content)/gm;
/** The tools by which the model addresses the user, and their arguments that have the text. */
const REPLY_ARGUMENTS = new Map([
  ['attempt_completion', 'result'],
  ['plan_mode_respond', 'response'],
  ['ask_followup_question', 'question'],
]);

export function readTask(file: string, request: ReadRequest): ReadResult {
  const steps = new SnapshotSteps();
  const turns = readTaskTurns(file);
  const logOrigin = readTaskOrigin(file);
  if (!logOrigin) return steps.emit(request);
  const { session } = logOrigin;
  let { cwd } = logOrigin;
  let pendingCalls: TaskCall[] = [];

  for (const turn of turns) {
    const addStep = (label: string, actions: AgentAction[]) =>
      steps.add(
        { id: `${session}:${turn.key}:${label}`, at: turn.timestamp, session, client: clineDefinition.id, cwd },
        actions,
      );
    if (turn.role === 'compaction') addStep('compaction', [{ kind: 'compaction' }]);
    else if (turn.role === 'assistant') {
      pendingCalls = [...turn.calls];
      const texts = [turn.text, ...turn.calls.map((call) => call.getArgument(REPLY_ARGUMENTS.get(call.name) ?? ''))];
      addStep('reply', [{ kind: 'reply', text: texts.filter(Boolean).join('\n\n') }]);
    } else {
      const { results, otherTexts } = splitResults(turn.texts);
      for (const [index, result] of results.entries()) {
        const callIndex = pendingCalls.findIndex(({ name }) => name === result.toolName);
        const [call] = callIndex < 0 ? [] : pendingCalls.splice(callIndex, 1);
        // The path distinguishes the read from one at the same position before a checkpoint was restored.
        addStep(
          `${index}:${result.toolName === 'read_file' ? hashPath(result.subject) : result.toolName}`,
          listResultActions(result, call),
        );
      }
      const environment = otherTexts.findLast((text) => text.trimStart().startsWith('<environment_details>')) ?? '';
      const directory = WORKING_DIRECTORY_PATTERN.exec(environment)?.[1];
      if (directory && isAbsolutePath(directory)) cwd = normalizePath(directory);
      const promptActions = listPromptActions(otherTexts);
      if (promptActions.length > 0) addStep('prompt', promptActions);
    }
  }
  return steps.emit(request);
}

/** Separates the results of tools from the texts that can contain a prompt, which a file's content must not imitate. */
function splitResults(texts: string[]): { results: TaskResult[]; otherTexts: string[] } {
  const results: TaskResult[] = [];
  const otherTexts: string[] = [];
  for (let index = 0; index < texts.length; index++) {
    const text = texts[index]!;
    const [header, toolName = '', subject = ''] = RESULT_HEADER_PATTERN.exec(text) ?? [];
    if (!header || REPLY_ARGUMENTS.has(toolName)) otherTexts.push(text.slice(header?.length));
    // Older versions write the header and the output as two blocks.
    else
      results.push({
        toolName,
        subject,
        output: text === header ? (texts[++index] ?? '') : text.slice(header.length).replace(/^\n\n?/, ''),
      });
  }
  return { results, otherTexts };
}

function listPromptActions(texts: string[]): AgentAction[] {
  const text = texts
    .values()
    .map((text) => PROMPT_PATTERN.exec(text)?.[2])
    .find(Boolean);
  if (!text) return [];
  const mentions = texts.flatMap((text) => Array.from(text.matchAll(MENTION_PATTERN), ([, path]) => path!));
  return [{ kind: 'prompt', text: text.trim() }, ...mentions.map((path): AgentAction => ({ kind: 'mention', path }))];
}
