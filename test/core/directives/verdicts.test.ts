import { expect, test } from 'vitest';
import { listToolActions as mapClineCall } from '../../../src/core/clients/cline/session-tools';
import { listResultActions } from '../../../src/core/clients/cline/task-tools';
import { listPartActions, type PartContext } from '../../../src/core/clients/copilot/chat-tools';
import { listToolActions as mapCopilotCall } from '../../../src/core/clients/copilot/tools';
import { listToolActions as mapCursorCall } from '../../../src/core/clients/cursor/tools';
import { mapToolCall as mapGeminiCall } from '../../../src/core/clients/gemini/tools';
import { mapToolCall as mapOpenCodeCall } from '../../../src/core/clients/opencode/tools';
import { mapToolCall as mapPiCall } from '../../../src/core/clients/pi/tools';
import type { AgentAction } from '../../../src/core/clients/shared/agent-action';
import { StepBuilder } from '../../../src/core/clients/shared/step-builder';
import { SessionEvaluator } from '../../../src/core/directives/evaluation/session-result';
import { StepTracer } from '../../../src/core/directives/evaluation/step-tracer';
import type { TraceStep } from '../../../src/core/directives/evaluation/trace';
import { getDirectives } from '../../../src/core/engine/directives';
import { createDiskFileTree } from '../../../src/core/ingestion/disk-file-tree';
import type { Step } from '../../../src/core/model/events';
import { Sandbox } from '../../support/sandbox';
import { CHECKS, EXPECTED_VERDICTS, PROJECT_FILES, SCENARIOS, type Action } from './scenarios';
import { START_TIME, writeClaudeSession, writeCodexSession } from './session-writers';

function createProject() {
  const sandbox = new Sandbox();
  const directives = Object.entries(CHECKS).map(([id, check]) => ({ id, ...check }));
  const root = sandbox.createRepository({ ...PROJECT_FILES, '.dogear.json': JSON.stringify({ directives }) });
  return { sandbox, root, engine: sandbox.createEngine() };
}

test.each([
  ['Claude Code', writeClaudeSession],
  ['Codex', writeCodexSession],
])('every type gets every verdict from the logs of %s', async (_, writeSession) => {
  const { sandbox, root, engine } = createProject();
  const logs = SCENARIOS.map(([, , actions]) => writeSession(sandbox, root, actions));
  const verdicts: string[] = [];
  for (const [index, [id]] of SCENARIOS.entries()) {
    const { directives } = await getDirectives(engine, root, logs[index]!.session);
    const result = directives.find((directive) => directive.id === id)!;
    const verdict = (['followed', 'violated', 'unknown'] as const).find((name) => result[`${name}Count`] === 1);
    verdicts.push(`${index} ${id} ${verdict ?? 'none'}`);
  }
  expect(verdicts).toEqual(EXPECTED_VERDICTS);
  await engine.close();
  const loggedTexts = ['sudo npm', 'detect-manager', 'Add a', 'console.log(1)', 'skip the linter'];
  expect(loggedTexts.flatMap((text) => sandbox.findStoredFilesContaining(text))).toEqual([]);
});

interface ToolMapper {
  /** The checks for which the client's log lacks data. Their verdict may also be `unknown` or `none`. */
  partialChecks?: (keyof typeof CHECKS)[];
  run(command: string, output: string, exitCode: number): AgentAction[] | undefined;
  deny(command: string): AgentAction[] | undefined;
  edit(path: string, text: string): AgentAction[] | undefined;
}

const mapGemini = (name: string, args: object, output: string, status = 'success') =>
  mapGeminiCall(name, { args, status, result: [{ functionResponse: { response: { output } } }] });
const mapCopilot = (name: string, input: object, output: string, isSuccess = true) =>
  mapCopilotCall({ name, input }, { output, isSuccess });
const mapCline = (name: string, input: object, item: object) =>
  mapClineCall({ name, input }, { content: JSON.stringify([{ query: name, ...item }]) });
const mapClineTask = (toolName: string, subject: string, output: string) =>
  listResultActions({ toolName, subject, output }, undefined);
const mapCursor = (name: string, input: Record<string, string>) =>
  mapCursorCall(name, input, { cwd: '/', home: '/', timestamp: 0, fileTree: undefined });
const mapChatCommand = (command: string, confirmationType: number, result?: object) =>
  listPartActions(
    {
      isConfirmed: { type: confirmationType },
      toolSpecificData: { kind: 'terminal', commandLine: { original: command }, ...result },
    },
    {} as PartContext,
  );

const TOOL_MAPPERS: Record<string, ToolMapper> = {
  'Gemini CLI and Qwen Code': {
    run: (command, output, exitCode) =>
      mapGemini(
        'run_shell_command',
        { command },
        `Output: ${output.trim() || '(empty)'}\nExit Code: ${exitCode}\nProcess Group PGID: 5`,
      ),
    deny: (command) => mapGemini('run_shell_command', { command }, 'User did not allow tool call', 'cancelled'),
    edit: (path, text) => mapGemini('replace', { file_path: path, old_string: 'a', new_string: text }, 'Modified'),
  },
  OpenCode: {
    run: (command, output, exit) =>
      mapOpenCodeCall('bash', { status: 'completed', input: { command }, output, metadata: { exit } }),
    deny: (command) => mapOpenCodeCall('bash', { status: 'error', input: { command }, error: 'Rejected' }),
    edit: (filePath, newString) =>
      mapOpenCodeCall('edit', { status: 'completed', input: { filePath, oldString: 'a', newString }, output: '' }),
  },
  pi: {
    run: (command, text, exitCode) => {
      const output = exitCode ? `${text}\n\nCommand exited with code ${exitCode}` : text;
      return mapPiCall({ name: 'bash', input: { command }, output, isError: exitCode !== 0 });
    },
    deny: (command) => mapPiCall({ name: 'bash', input: { command }, output: 'Blocked', isError: true }),
    edit: (path, newText) =>
      mapPiCall({ name: 'edit', input: { path, edits: [{ oldText: 'a', newText }] }, output: '', isError: false }),
  },
  Cline: {
    run: (command, result, exitCode) =>
      mapCline(
        'run_commands',
        { commands: [command] },
        { result, success: exitCode === 0, error: exitCode ? `Command exited with code ${exitCode}` : undefined },
      ),
    deny: (command) => mapCline('run_commands', { commands: [command] }, { success: false, error: 'Rejected' }),
    edit: (path, text) => mapCline('editor', { path, old_text: 'a', new_text: text }, { success: true }),
  },
  Cursor: {
    partialChecks: ['npm', 'trunk', 'generated', 'lint', 'codegen', 'message', 'signoff', 'logging', 'tests'],
    run: (command) => mapCursor('Shell', { command }),
    deny: (command) => mapCursor('Shell', { command }),
    edit: (path, text) => mapCursor('StrReplace', { path, old_string: 'a', new_string: text }),
  },
  'Cline tasks': {
    run: (subject, output, exitCode) =>
      mapClineTask('execute_command', subject, `Command finished with exit code ${exitCode}.\nOutput:\n${output}`),
    deny: (subject) => mapClineTask('execute_command', subject, 'The user denied this operation.'),
    edit: (path, addedText) => [{ kind: 'edit', path, addedText, replacedText: 'a' }],
  },
  'Copilot Chat': {
    partialChecks: ['logging'],
    run: (command, text, exitCode) =>
      mapChatCommand(command, 1, { terminalCommandOutput: { text }, terminalCommandState: { exitCode } }),
    deny: (command) => mapChatCommand(command, 0),
    edit: (path, addedText) => [{ kind: 'edit', path, addedText }],
  },
  'Copilot CLI': {
    run: (command, output, exitCode) => mapCopilot('bash', { command }, `${output}<exited with exit code ${exitCode}>`),
    deny: (command) => mapCopilot('bash', { command }, 'Rejected', false),
    edit: (path, text) => mapCopilot('edit', { path, old_str: 'a', new_str: text }, 'Updated'),
  },
};

function mapAction(mapper: ToolMapper, action: Action): AgentAction[] | undefined {
  if ('prompt' in action) return [{ kind: 'prompt', text: action.prompt }];
  if ('run' in action) return mapper.run(action.run, action.output ?? '', action.exitCode ?? 0);
  if ('read' in action) return mapper.run(`cat ${action.read}`, '# API\n', 0);
  return 'deny' in action ? mapper.deny(action.deny) : mapper.edit(action.edit, action.text ?? 'b');
}

test.each(Object.entries(TOOL_MAPPERS))(
  'every type gets the verdicts that the calls of %s permit',
  async (_, mapper) => {
    const { sandbox, root, engine } = createProject();
    const projectState = engine.openProject(root);
    const { docSet, directiveSet } = await projectState.getDirectives();
    const { pathResolver } = await projectState.syncEvents();
    const tracer = new StepTracer(directiveSet.directives, directiveSet.packageScripts);
    const evaluator = new SessionEvaluator(projectState.project, docSet, directiveSet);
    const undecidedChecks = new Set<string>();
    const verdicts = SCENARIOS.map(([id, expectedVerdict, actions], index) => {
      const steps: TraceStep[] = [];
      const emit = (step: Step) => void steps.push(tracer.traceStep(step, pathResolver));
      const request = {
        fileTree: createDiskFileTree(pathResolver, root),
        home: sandbox.home,
        emit,
        includesOperations: true,
      };
      const builder = new StepBuilder({ steps: request }, () => {});
      const origin = { id: '1', at: Date.parse(START_TIME), session: 's', client: 'test', cwd: root };
      for (const action of actions) builder.add(origin, mapAction(mapper, action) ?? []);
      tracer.patterns.flush();
      const entries = steps.flatMap((step) => step.items.map((item) => ({ ...item, step, isInherited: false })));
      const key = directiveSet.keys[directiveSet.directives.findIndex((directive) => directive.id === id)]!;
      const stored = evaluator.evaluateSession({ client: 'test', directory: '' }, entries)[key];
      const verdict = !stored
        ? 'none'
        : typeof stored === 'object'
          ? 'violated'
          : stored === 'followed'
            ? stored
            : 'unknown';
      const isUndecided = mapper.partialChecks?.includes(id) && (verdict === 'unknown' || verdict === 'none');
      if (isUndecided && verdict !== expectedVerdict) undecidedChecks.add(id);
      return `${index} ${id} ${isUndecided ? expectedVerdict : verdict}`;
    });
    expect(verdicts).toEqual(EXPECTED_VERDICTS);
    expect([...undecidedChecks]).toEqual(mapper.partialChecks ?? []);
  },
);
